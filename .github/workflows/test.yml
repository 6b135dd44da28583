name: Test

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: test-${{ github.event_name }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  # The README's test command, on each platform whose runner has GCC or Clang.
  quick:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15]
        node: ["20", "current"]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/setup
        with:
          node: ${{ matrix.node }}
      - run: pnpm test

  # The scripts in .ci/ expect to be root on Debian. The slow one runs weekly, and on request.
  debian:
    runs-on: ubuntu-24.04
    container:
      image: node:20-bookworm
      options: --init --shm-size=1g
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v6
      - run: git config --global --add safe.directory '*'
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: bash .ci/run
      - if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
        run: bash .ci/full
