# Run by hand. While there are changesets, it opens a pull request that sets the new version. Once that is
# merged, running it again publishes every package, with the add-ons of all platforms.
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
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/setup
      - run: pnpm build
      # After the build, so that its own add-on gives way to the one made for older systems.
      - uses: actions/download-artifact@v4
        with:
          pattern: add-on-*
          merge-multiple: true
          path: packages/engine-native/prebuilds
      - run: pnpm exec vitest run --project quick
      - uses: changesets/action@v1
        with:
          version: pnpm run version-packages
          publish: pnpm exec changeset publish
          title: Set the next version
          commit: Set the next version
        env:
          GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
