# Fuzzes this project each night, starting from the corpus of the night before.
name: {name}

on:
  schedule:
    - cron: "43 2 * * *"
  workflow_dispatch:

permissions:
  contents: read
  # Code scanning needs these two.
  security-events: write
  actions: read

concurrency:
  group: {name}

jobs:
  fuzz:
    runs-on: {runner} # {runner_advice}
    # An hour more than `time` below, for building, pruning and reporting.
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Get bridgefuzz
        shell: bash
        env:{variables}
        run: |
          {script}
      - uses: ./.bridgefuzz/.github/actions/setup
      - uses: ./.bridgefuzz/.github/actions/nightly
        with:{inputs}
          time: 1h
          # A private repository without code scanning needs false here.
          code-scanning: true
