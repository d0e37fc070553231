# DSH changes quickly, so each week the plugin is installed into the oldest supported
# version and the newest ones, and `dshx doctor --self-test` runs on each.
name: DSH versions

on:
  schedule:
    - cron: '17 4 * * 1'
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: '1.95'

jobs:
  self-test:
    strategy:
      fail-fast: false
      matrix:
        dsh: ['pypi:==0.2.1rc2', 'pypi:>=0.2.1rc2', 'npm:latest', 'npm:next']
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          check-latest: true
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Install bubblewrap and let it make its sandbox
        run: |
          sudo apt-get update && sudo apt-get install --yes bubblewrap
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: cargo install --locked --debug --path crates/dshx-cli
      - run: .ci/boot-plugin.sh "$DSH"
        env:
          DSH: ${{ matrix.dsh }}
