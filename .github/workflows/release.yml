name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  archives:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - run: >
          sudo apt-get update && sudo apt-get install --yes --no-install-recommends
          gcc-aarch64-linux-gnu libc6-dev-arm64-cross gcc-mingw-w64-x86-64 zip qemu-user wine wine64
      - run: >
          rustup toolchain install 1.95.0 --profile minimal --no-self-update
          --target aarch64-unknown-linux-gnu,x86_64-pc-windows-gnu
      - run: rustup override set 1.95.0
      - run: scripts/release.sh
      - run: scripts/platforms.sh arm
      - run: scripts/platforms.sh windows
      - run: gh release create "$GITHUB_REF_NAME" target/dist/* --draft --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}

  macos:
    needs: archives
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install 1.95.0 --profile minimal --no-self-update --target x86_64-apple-darwin
      - run: rustup override set 1.95.0
      - run: scripts/release.sh
      - run: scripts/check_bench.sh target/aarch64-apple-darwin/release/scacchia
      - run: gh release upload "$GITHUB_REF_NAME" target/dist/*
        env:
          GH_TOKEN: ${{ github.token }}
