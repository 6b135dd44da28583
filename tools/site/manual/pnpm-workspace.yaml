# This file keeps the folder out of the repository's workspace.
ignoredBuiltDependencies:
  - esbuild
autoInstallPeers: false
# Only Algolia's search wants it, and the site has its own.
peerDependencyRules:
  ignoreMissing:
    - search-insights
