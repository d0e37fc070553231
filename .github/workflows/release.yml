# A tag vX.Y.Z publishes the executables and the plugin. A tag with a hyphen, such as
# v0.2.0-rc.1, is a prerelease, which npm serves as dshx@next. Needs the secret NPM_TOKEN.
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
        include:
          - { os: ubuntu-22.04, platform: linux-x64 }
          - { os: ubuntu-22.04-arm, platform: linux-arm64 }
          - { os: macos-15-intel, platform: darwin-x64 }
          - { os: macos-15, platform: darwin-arm64 }
          - { os: windows-2022, platform: win32-x64, suffix: .exe }
    runs-on: ${{ matrix.os }}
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

  publish:
    needs: [ci, build]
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
      - name: Pack the plugin with every executable, since DSH runs no install scripts
        run: |
          bundle=crates/dsh-plugin/bundle
          test "v$(jq -r .version "$bundle/package.json")" = "$GITHUB_REF_NAME"
          for archive in dist/dshx-*.tar.gz; do
            platform=$(basename "$archive" .tar.gz)
            mkdir -p "$bundle/bin/${platform#dshx-}"
            tar -xzf "$archive" -C "$bundle/bin/${platform#dshx-}" --exclude LICENSE
          done
          npm pack "./$bundle" --pack-destination dist
          (cd dist && sha256sum dshx-* > SHA256SUMS)
      - name: Install the package into DSH and boot it
        run: .ci/boot-plugin.sh '==0.2.1rc2' dist/dshx-*.tgz
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
          PRERELEASE: ${{ contains(github.ref_name, '-') }}
          CHANNEL: ${{ contains(github.ref_name, '-') && 'next' || 'latest' }}
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          npm publish ./dist/dshx-*.tgz --tag "$CHANNEL"
          gh release create "$GITHUB_REF_NAME" dist/* --generate-notes --prerelease="$PRERELEASE"
