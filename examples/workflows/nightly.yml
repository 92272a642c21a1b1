# A deep search with a new seed each night: single operators, then generated models.
name: craft nightly
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
permissions:
  contents: read
env:
  CRAFT: ${{ vars.CRAFT_SOURCE }} # One fixed version of pytest-craft: git+https://...@COMMIT, or a wheel.
  PAIR: pt:pd
  BUDGET: 45m
  SEED: ${{ github.run_number }}

jobs:
  campaign:
    runs-on: ubuntu-latest
    timeout-minutes: 150
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - name: Install
        run: |
          pip install torch==2.13.0 --index-url https://download.pytorch.org/whl/cpu
          pip install paddlepaddle==3.3.1 "pytest-craft @ $CRAFT"
      # The cache holds the failing inputs of earlier nights, which run first. So a fault fails until it is fixed.
      - uses: actions/cache/restore@v6
        with:
          path: .pytest_cache
          key: craft-${{ github.run_id }}
          restore-keys: craft-
      - name: Search operators
        run: >
          pytest -n auto --craft-pair="$PAIR" --craft-effort=deep --craft-seed="$SEED" --craft-budget="$BUDGET"
          --craft-known=builtin --craft-known=craft-known.yaml --craft-report=craft-report/operators
      - name: Search models
        if: ${{ !cancelled() }}
        run: >
          pytest -n auto --craft-pair="$PAIR" --craft-seed="$SEED" --craft-budget="$BUDGET" --craft-fuzz=guided
          --craft-known=builtin --craft-known=craft-known.yaml --craft-report=craft-report/models
      - name: Summarise
        if: always()
        run: cat craft-report/*/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/cache/save@v6
        if: always()
        with:
          path: .pytest_cache
          key: craft-${{ github.run_id }}
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: craft-report
          path: craft-report
