#!/usr/bin/env bash
# The Release workflow's last step. npm trusts that workflow's identity, so there is no token, and it wants each
# manifest to name the repository that the workflow runs in.
set -euo pipefail
cd "$(dirname "$0")/../.."

for folder in packages/*; do
  (cd "$folder" && npm pkg set repository.type=git repository.directory="$folder" \
    repository.url="git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git")
done
pnpm exec changeset publish
