# Builds the native engine for each platform, and runs the engine suite on what it built.
name: Add-ons

on:
  workflow_call:
  workflow_dispatch:
  pull_request:
    paths: [packages/engine-native/**]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest images on offer, since an add-on needs the C library that it was built against.
          - { os: ubuntu-22.04, target: linux-x64 }
          - { os: ubuntu-22.04-arm, target: linux-arm64 }
          - { os: macos-15, target: darwin-arm64 }
    runs-on: ${{ matrix.os }}
    env:
      MACOSX_DEPLOYMENT_TARGET: "13.0"
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/setup
      - run: node packages/engine-native/scripts/build.js --strict
      - run: pnpm exec vitest run --project quick packages/engine-native
      - uses: actions/upload-artifact@v4
        with:
          name: add-on-${{ matrix.target }}
          path: packages/engine-native/prebuilds
          if-no-files-found: error

  # The C++ does not build for Windows, which trains on WebAssembly instead.
  windows:
    runs-on: windows-2025
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/setup
      - run: pnpm build
      - run: pnpm exec vitest run --project quick packages/tensor packages/engine-tfjs
      - run: node packages/quantab/bin/quantab.js doctor
