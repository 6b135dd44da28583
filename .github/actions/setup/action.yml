name: Set up
description: Installs Node, pnpm and the workspace's dependencies.

inputs:
  node:
    description: The version of Node.
    default: "20"

runs:
  using: composite
  steps:
    - uses: pnpm/action-setup@v6
    - uses: actions/setup-node@v6
      with:
        node-version: ${{ inputs.node }}
        cache: pnpm
    - run: pnpm install --frozen-lockfile
      shell: bash
