name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: nightly

env:
  FUZZ_TIME: 2h
  # Over a minute for each scenario and configuration, so that resident memory is judged too.
  STRESS_TIME: 90m
  # The length of the list of shards below. A shard that is not there fails the merge.
  SHARDS: 4

jobs:
  fuzz:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, ubuntu-24.04]
        shard: [1, 2, 3, 4]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 330
    env:
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
      - uses: actions/cache/restore@v4
        with:
          path: |
            out/corpus
            out/last-night
          key: nightly-${{ matrix.os }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: nightly-${{ matrix.os }}-
      # The merged report decides the night, whatever became of a shard.
      - name: Fuzz
        continue-on-error: true
        run: ./bridgefuzz fuzz --time "$FUZZ_TIME" --shard "$SHARD/$SHARDS" --keep-going --corpus out/corpus --carried --out "out/shards/$SHARD"
      - name: Stress
        continue-on-error: true
        run: ./bridgefuzz stress --time "$STRESS_TIME" --threads 16 --shard "$SHARD/$SHARDS" --keep-going --out "out/shards/$SHARD-stress"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.os }}-${{ matrix.shard }}
          path: out/shards
          retention-days: 3

  report:
    needs: fuzz
    if: ${{ !cancelled() }}
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, ubuntu-24.04]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
      - uses: actions/cache/restore@v4
        with:
          path: |
            out/corpus
            out/last-night
          key: nightly-${{ matrix.os }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: nightly-${{ matrix.os }}-
      - uses: actions/download-artifact@v5
        with:
          pattern: shard-${{ matrix.os }}-*
          path: out/shards
          merge-multiple: true
      - name: Merge
        run: ./bridgefuzz merge out/shards/* --out out/night --corpus out/corpus --carry out/last-night --summary "$GITHUB_STEP_SUMMARY"
      - name: Prune
        if: ${{ !cancelled() }}
        run: ./bridgefuzz corpus prune --corpus out/corpus --out out/prune --summary "$GITHUB_STEP_SUMMARY"
      - uses: actions/cache/save@v4
        if: ${{ !cancelled() }}
        with:
          path: |
            out/corpus
            out/last-night
          key: nightly-${{ matrix.os }}-${{ github.run_id }}-${{ github.run_attempt }}
      # Unpacked into a checkout's out/, its commands work as they are printed.
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: night-${{ matrix.os }}
          path: |
            out/night
            out/prune
            !out/night/corpus
