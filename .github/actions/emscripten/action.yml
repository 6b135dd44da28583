name: Emscripten
description: Installs the compiler of engine-wasm, as .ci/prepare.sh does.

runs:
  using: composite
  steps:
    - uses: mamba-org/setup-micromamba@v3
      with:
        init-shell: none
    - run: |
        tools="$(.ci/setup-conda-tool.sh emscripten)"
        echo "EMXX=$tools/em++" >>"$GITHUB_ENV"
      shell: bash
