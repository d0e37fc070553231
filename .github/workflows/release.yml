# A tag vX.Y.Z publishes the executables, the wheels and the npm package. A tag with a hyphen, such
# as v0.2.0-rc.1, is a prerelease, which npm serves as dshx@next. There is no token: the package's
# settings on npm and on PyPI must name this workflow as their trusted publisher.
name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: '1.95'

defaults:
  run:
    shell: bash

jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  build:
    strategy:
      matrix:
        # Platforms are named as Node names them, which is where the plugin looks.
        # Linux builds in a container with an old glibc, since an executable needs the one it was built on.
        include:
          - { os: ubuntu-24.04, platform: linux-x64, container: 'rust:1.95-bullseye' }
          - { os: ubuntu-24.04-arm, platform: linux-arm64, container: 'rust:1.95-bullseye' }
          - { os: macos-26-intel, platform: darwin-x64 }
          - { os: macos-26, platform: darwin-arm64 }
          - { os: windows-2025, platform: win32-x64, suffix: .exe }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 45
    env:
      ARCHIVE: dshx-${{ matrix.platform }}.tar.gz
      PROGRAM: dshx${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo build --release --locked --package dshx-cli
      - name: Check that it runs, and has the tag's version
        run: test "$("target/release/$PROGRAM" --version)" = "dshx ${GITHUB_REF_NAME#v}"
      - run: tar -czf "$ARCHIVE" LICENSE -C target/release "$PROGRAM"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: ${{ env.ARCHIVE }}

  # The crates are published by hand. This proves that each builds from its own package.
  crates:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo package --workspace --locked

  release:
    needs: [ci, build, crates]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Pack every executable into a wheel, and all of them into the npm package
        run: |
          test "v$(jq -r .version crates/dsh-plugin/bundle/package.json)" = "$GITHUB_REF_NAME"
          executables=()
          for archive in dist/dshx-*.tar.gz; do
            platform=$(basename "$archive" .tar.gz)
            mkdir "$RUNNER_TEMP/$platform"
            tar -xzf "$archive" -C "$RUNNER_TEMP/$platform" --exclude LICENSE
            executables+=(--executable "${platform#dshx-}=$(echo "$RUNNER_TEMP/$platform"/*)")
          done
          cargo xtask package "${executables[@]}" --repository "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" --out dist
          (cd dist && sha256sum dshx-* > SHA256SUMS)
      - name: Install bubblewrap and let it make its sandbox
        run: |
          sudo apt-get update && sudo apt-get install --yes bubblewrap
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Install the package into DSH and test it there
        run: .ci/boot-plugin.sh 'pypi:==0.2.1rc2' dist/dshx-*.tgz
      - name: Run the self-test from the wheel, and the command from the npm package
        run: |
          pipx install "$(echo dist/dshx-*manylinux*x86_64.whl)[dsh]"
          dshx doctor --self-test
          npx --yes --package ./dist/dshx-*.tgz dshx --version
      - name: Make the release
        env:
          GH_TOKEN: ${{ github.token }}
          PRERELEASE: ${{ contains(github.ref_name, '-') }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --generate-notes --prerelease="$PRERELEASE"

  # These come last, because a published version cannot be taken back. If one fails, run it again.
  pypi:
    needs: release
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      id-token: write
    steps:
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release download "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --pattern '*.whl' --dir dist
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          skip-existing: true

  npm:
    needs: release
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      id-token: write
    steps:
      # Trusted publishing needs npm 11.5.1, which comes with Node 24.
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false
      - name: Publish the release's package
        env:
          GH_TOKEN: ${{ github.token }}
          CHANNEL: ${{ contains(github.ref_name, '-') && 'next' || 'latest' }}
        run: |
          gh release download "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --pattern 'dshx-*.tgz'
          npm publish ./dshx-*.tgz --tag "$CHANNEL"
