# Each installed framework's CPU against its GPU. With no GPU the job fails: it never falls back to the CPU.
name: craft gpu
on:
  push:
    branches: [main] # Not pull requests: they would run strangers' code on your machine.
  workflow_dispatch:
permissions:
  contents: read
env:
  CRAFT: ${{ vars.CRAFT_SOURCE }} # One fixed version of pytest-craft: git+https://...@COMMIT, or a wheel.
  DEVICE: cuda

jobs:
  gpu:
    runs-on: [self-hosted, linux, x64] # Add the label of your GPU runners.
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - name: Install
        run: |
          python -m venv --clear "$RUNNER_TEMP/venv"
          "$RUNNER_TEMP/venv/bin/pip" install torch==2.13.0 "pytest-craft @ $CRAFT"
          echo "$RUNNER_TEMP/venv/bin" >> "$GITHUB_PATH"
      - name: Test
        run: >
          pytest -n auto --craft-device="$DEVICE" --craft-report=craft-report
          --craft-known=builtin --craft-known=craft-known.yaml
      - name: Summarise
        if: always()
        run: cat craft-report/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: craft-report
          path: craft-report
