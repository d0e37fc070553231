# A trial in four shards. Copy it to .github/workflows/, and set the variable DSHX_GIT to where dshx comes from.
name: trial
on: workflow_dispatch
permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-22.04
    steps:
      - run: cargo install --locked --root . --git "$DSHX_GIT" dshx-cli
        env:
          DSHX_GIT: ${{ vars.DSHX_GIT }}
      - uses: actions/upload-artifact@v4
        with: { name: dshx, path: bin/dshx }

  shard:
    needs: build
    runs-on: ubuntu-22.04
    strategy:
      fail-fast: false
      matrix: { shard: [1, 2, 3, 4] }
    steps:
      - uses: actions/checkout@v5
        with: { fetch-depth: 0, persist-credentials: false }
      - uses: actions/download-artifact@v4
        with: { name: dshx, path: "${{ runner.temp }}" }
      - run: |
          sudo install "$RUNNER_TEMP/dshx" /usr/local/bin
          sudo apt-get install -y bubblewrap
          pipx install deepseek-harness-runtime-bin==0.2.1rc2
      - run: |
          dshx trial --suite suite.toml --pairs 4 --baseline preset:standard --candidate preset:minimal \
            --shard ${{ matrix.shard }}/4 --json > "$RUNNER_TEMP/shard-${{ matrix.shard }}.json"
        env:
          DEEPSEEK_API_KEY: ${{ secrets.DEEPSEEK_API_KEY }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with: { name: "shard-${{ matrix.shard }}", path: "${{ runner.temp }}/shard-*.json", retention-days: 7 }

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/download-artifact@v4
        with: { merge-multiple: true }
      - run: |
          sudo install dshx /usr/local/bin
          dshx merge shard-*.json --fail-if "check worse"
      - if: ${{ !cancelled() }}
        run: dshx report last -o md >> "$GITHUB_STEP_SUMMARY"
