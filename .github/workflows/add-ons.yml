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
          # Zig links these for an old C library, whatever the runner has.
          - { os: ubuntu-24.04, target: linux-x64, zig: true }
          - { os: ubuntu-24.04, target: linux-x64-musl, zig: true }
          - { os: ubuntu-24.04-arm, target: linux-arm64, zig: true }
          - { os: ubuntu-24.04-arm, target: linux-arm64-musl, zig: true }
          - { os: windows-2025, target: win32-x64, zig: true }
          - { os: macos-15, target: darwin-arm64 }
          - { os: macos-15-intel, target: darwin-x64 }
    runs-on: ${{ matrix.os }}
    env:
      MACOSX_DEPLOYMENT_TARGET: "13.0"
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/setup
      - if: matrix.zig
        uses: mlugg/setup-zig@v2
        with:
          version: 0.15.2
      - run: node packages/engine-native/scripts/build.js --strict ${{ matrix.zig && format('--target {0}', matrix.target) || '' }}
      - if: ${{ !endsWith(matrix.target, 'musl') }}
        run: pnpm exec vitest run --project quick packages/engine-native packages/trees
      - if: endsWith(matrix.target, 'musl')
        working-directory: packages/engine-native
        run: |
          ../../tools/node_modules/.bin/esbuild src/fixtures/run-checks.ts --bundle --platform=node --format=esm \
            --conditions=quantab-source --outfile=dist/checks.mjs
          docker run --rm --volume "$PWD:/package" node:22-alpine node /package/dist/checks.mjs
      - uses: actions/upload-artifact@v7
        with:
          name: add-on-${{ matrix.target }}
          path: packages/engine-native/prebuilds
          if-no-files-found: error
