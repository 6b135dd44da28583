packages:
  - packages/*
  - tools

# A fresh clone installs by itself on the first `pnpm test`.
verifyDepsBeforeRun: install
# The pinned version is a floor for turbo's sake: any pnpm 10 will do.
managePackageManagerVersions: false
ignoredBuiltDependencies:
  - esbuild
  - msgpackr-extract
# Otherwise pnpm downloads the optional GPU backends too, which are hundreds of megabytes.
autoInstallPeers: false
