# Tests on three systems, and then publishes main to GitHub Pages. In the repository's settings, set
# Pages' source to GitHub Actions.
name: Test and publish

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages-${{ github.ref }}

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - uses: actions/cache@v5
        with:
          path: |
            ~/.cache/nirlab
            ~/AppData/Local/nirlab
          key: tools-${{ matrix.system }}-${{ hashFiles('Cargo.toml', 'glslang/*', 'scripts/glslang.mjs') }}
      - run: rustup update stable
      - run: npm test
      - if: runner.os == 'Linux'
        run: npm run lint
      # What is published is the very site that has just been tested.
      - if: runner.os == 'Linux'
        uses: actions/upload-pages-artifact@v5
        with:
          path: dist

  deploy:
    needs: test
    if: github.ref == 'refs/heads/main'
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
