name: Fuzz a project for a night
description: >-
  Fuzzes a bridgefuzz project from the corpus of the night before, uploads the results, and sends
  the findings to code scanning. The action `setup`, beside this one, must run first.

inputs:
  project:
    description: The folder of bridgefuzz.json, from the root of the repository
    default: .
  name:
    description: Tells projects apart in caches, artifacts and code scanning. Letters, digits, - and _
    default: bridgefuzz
  time:
    description: How long to fuzz
    default: 1h
  prune-time:
    description: The longest that pruning the corpus may take
    default: 10m
  bridge:
    description: The value of --bridge
    default: builtin
  corpus:
    description: The corpus to carry, from the project's folder
    default: out/corpus
  arguments:
    description: More flags for `fuzz`, with spaces between words and no quoting
    default: ""
  code-scanning:
    description: Whether to upload report.sarif, which needs `security-events` to be `write`
    default: "true"

runs:
  using: composite
  steps:
    - name: Install the toolchain
      id: install
      shell: bash
      run: |
        root=$(cd "$GITHUB_ACTION_PATH/../../.." && pwd)
        "$root/setup/install" toolchain
        "$root/bridgefuzz" --version
        echo "launcher=$root/bridgefuzz" >>"$GITHUB_OUTPUT"
    # The newest cache is the one restored, so nothing is saved unless this step has succeeded.
    - uses: actions/cache/restore@v4
      id: restore
      with:
        path: |
          ${{ inputs.project }}/${{ inputs.corpus }}
          ${{ inputs.project }}/out/last-night
        key: ${{ inputs.name }}.${{ runner.os }}.${{ runner.arch }}.${{ github.run_id }}.${{ github.run_attempt }}
        restore-keys: ${{ inputs.name }}.${{ runner.os }}.${{ runner.arch }}.
    # The report decides the night, whatever became of these three.
    - name: Doctor
      continue-on-error: true
      shell: bash
      working-directory: ${{ inputs.project }}
      env:
        LAUNCHER: ${{ steps.install.outputs.launcher }}
        BRIDGE: ${{ inputs.bridge }}
      run: |
        "$LAUNCHER" doctor --bridge "$BRIDGE"
    - name: Fuzz
      continue-on-error: true
      shell: bash
      working-directory: ${{ inputs.project }}
      env:
        LAUNCHER: ${{ steps.install.outputs.launcher }}
        BRIDGE: ${{ inputs.bridge }}
        CORPUS: ${{ inputs.corpus }}
        FUZZ_TIME: ${{ inputs.time }}
        ARGUMENTS: ${{ inputs.arguments }}
      run: |
        read -r -a more <<<"${ARGUMENTS//$'\n'/ }"
        rm -rf out/parts out/night
        mkdir -p out/parts/fuzz
        "$LAUNCHER" fuzz --bridge "$BRIDGE" --time "$FUZZ_TIME" --keep-going --corpus "$CORPUS" --carried --out out/parts/fuzz "${more[@]}"
    - name: Prune the corpus
      continue-on-error: true
      shell: bash
      working-directory: ${{ inputs.project }}
      env:
        LAUNCHER: ${{ steps.install.outputs.launcher }}
        BRIDGE: ${{ inputs.bridge }}
        CORPUS: ${{ inputs.corpus }}
        PRUNE_TIME: ${{ inputs.prune-time }}
      run: |
        "$LAUNCHER" corpus prune --bridge "$BRIDGE" --time "$PRUNE_TIME" --corpus "$CORPUS" --out out/parts/prune
    - name: Report
      id: report
      shell: bash
      working-directory: ${{ inputs.project }}
      env:
        LAUNCHER: ${{ steps.install.outputs.launcher }}
      run: |
        code=0
        "$LAUNCHER" merge out/parts/* --out out/night --carry out/last-night --summary "$GITHUB_STEP_SUMMARY" || code=$?
        if [ "$code" -le 1 ]; then echo finished=true >>"$GITHUB_OUTPUT"; fi
        exit "$code"
    - uses: actions/cache/save@v4
      if: ${{ !cancelled() && steps.restore.outcome == 'success' }}
      with:
        path: |
          ${{ inputs.project }}/${{ inputs.corpus }}
          ${{ inputs.project }}/out/last-night
        key: ${{ inputs.name }}.${{ runner.os }}.${{ runner.arch }}.${{ github.run_id }}.${{ github.run_attempt }}
    - uses: actions/upload-artifact@v4
      if: ${{ always() }}
      with:
        name: ${{ inputs.name }}-${{ runner.os }}-${{ runner.arch }}
        overwrite: true
        # The artifact actions fail at tens of thousands of loose files.
        path: |
          ${{ inputs.project }}/out/night
          !${{ inputs.project }}/out/night/corpus
    # Code scanning would close the alerts that an unfinished night did not get to.
    - uses: github/codeql-action/upload-sarif@v4
      if: ${{ !cancelled() && inputs.code-scanning == 'true' && steps.report.outputs.finished == 'true' }}
      with:
        sarif_file: ${{ inputs.project }}/out/night/report.sarif
        category: ${{ inputs.name }}-${{ runner.os }}-${{ runner.arch }}
