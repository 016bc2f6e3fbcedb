name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency: pages

jobs:
  deploy:
    runs-on: ubuntu-24.04
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 20
      - run: rustup toolchain install 1.95.0 --profile minimal --no-self-update --target wasm32-unknown-unknown
      - run: rustup override set 1.95.0
      - run: make web
      - run: scripts/check_bench.sh target/web/npm/bin.js
      - run: rm -r target/web/npm
      - uses: actions/upload-pages-artifact@v5
        with:
          path: target/web
      - id: deploy
        uses: actions/deploy-pages@v5
