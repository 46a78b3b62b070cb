name: Set up bridgefuzz
description: Provides micromamba, and keeps the compiler cache between runs.
runs:
  using: composite
  steps:
    - uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
    - uses: actions/cache@v4
      with:
        path: ~/.cache/bridgefuzz/ccache
        key: ccache-${{ runner.os }}-${{ runner.arch }}-${{ github.workflow }}-${{ github.sha }}
        restore-keys: ccache-${{ runner.os }}-${{ runner.arch }}-
