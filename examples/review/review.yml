# A review as a gate on pull requests. Copy it to .github/workflows/, and add the secret ANTHROPIC_API_KEY.
# Pull requests from forks get no secrets, so their review is incomplete and fails.
name: review
on: pull_request
permissions:
  actions: read # The upload needs it in a private repository.
  contents: read
  security-events: write

jobs:
  review:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      # The review starts where the branch left its base, so it needs the history.
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false
      # Outside the checkout, where the pull request cannot choose what is installed.
      - working-directory: ${{ runner.temp }}
        run: |
          pipx install dshx
          npm install --global @anthropic-ai/claude-code
      - name: Review the change
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          BASE: origin/${{ github.base_ref }}
        run: |
          dshx consult reviewer --base "$BASE" --fail-on high \
            -o "$RUNNER_TEMP/review.md" -o "$RUNNER_TEMP/review.sarif"
      - if: ${{ !cancelled() }}
        run: cat "$RUNNER_TEMP/review.md" >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ runner.temp }}/review.sarif
