# Run by hand. While there are changesets, it opens a pull request that sets the new version. Once that is
# merged, running it again publishes every package, with the add-ons of all platforms and the WebAssembly module.
name: Release

on:
  workflow_dispatch:

permissions:
  contents: read

concurrency: release

jobs:
  add-ons:
    uses: ./.github/workflows/add-ons.yml

  publish:
    needs: add-ons
    if: github.ref == 'refs/heads/main'
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      pull-requests: write
      id-token: write
    steps:
      - uses: actions/checkout@v6
      # Trusted publishing needs npm 11.5.1, which comes with Node 24.
      - uses: ./.github/actions/setup
        with:
          node: "24"
      - uses: ./.github/actions/emscripten
      - run: pnpm build
      # After the build, so that its own add-on gives way to the one made for older systems.
      - uses: actions/download-artifact@v8
        with:
          pattern: add-on-*
          merge-multiple: true
          path: packages/engine-native/prebuilds
      - run: pnpm exec vitest run --project quick
      # npm trusts a workflow only for a package that exists, so a first version is published by hand, from these.
      - run: pnpm --filter "./packages/*" pack --pack-destination build/tarballs
      - uses: actions/upload-artifact@v7
        with:
          name: tarballs
          path: build/tarballs
          if-no-files-found: error
      # Version 2 needs Changesets 3, which does not run on Node 20.
      - uses: changesets/action@v1.9.0
        with:
          version: pnpm run version-packages
          publish: tools/release/publish.sh
          title: Set the next version
          commit: Set the next version
        env:
          GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}
