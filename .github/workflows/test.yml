name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
        with:
          # The bench count is in the branch's own last commit.
          ref: ${{ github.event.pull_request.head.sha || github.sha }}
          fetch-depth: 20
      - run: rustup toolchain install 1.95.0 --profile minimal --component clippy,rustfmt --no-self-update
      - run: rustup override set 1.95.0
      - run: cargo fmt --check
      - run: cargo clippy --locked --all-targets -- -D warnings
      - run: cargo test --locked
      - run: scripts/check_bench.sh target/debug/scacchia
