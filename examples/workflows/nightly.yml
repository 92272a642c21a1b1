# A long search with a new seed each night: single operators, then generated models.
name: craft nightly
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
permissions:
  contents: read
env:
  CRAFT: ${{ vars.CRAFT_SOURCE }} # Where pip finds pytest-craft: git+https://..., or a wheel.
  PAIR: pt:pd
  BUDGET: 45m
  SEED: ${{ github.run_number }}

jobs:
  campaign:
    runs-on: ubuntu-latest
    timeout-minutes: 150
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install
        run: |
          pip install torch --index-url https://download.pytorch.org/whl/cpu
          pip install "pytest-craft[paddle] @ $CRAFT"
      # The cache holds the failing inputs of earlier nights, which run first. So a fault fails until it is fixed.
      - uses: actions/cache/restore@v4
        with:
          path: .pytest_cache
          key: craft-${{ github.run_id }}
          restore-keys: craft-
      - name: Search operators
        run: >
          pytest -n auto --craft-pair="$PAIR" --craft-seed="$SEED" --craft-budget="$BUDGET"
          --craft-known=builtin --craft-known=craft-known.yaml --craft-report=craft-report/operators
      - name: Search models
        if: ${{ !cancelled() }}
        run: >
          pytest -n auto --craft-pair="$PAIR" --craft-seed="$SEED" --craft-budget="$BUDGET" --craft-fuzz=guided
          --craft-known=builtin --craft-known=craft-known.yaml --craft-report=craft-report/models
      - name: Summarise
        if: always()
        run: cat craft-report/*/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/cache/save@v4
        if: always()
        with:
          path: .pytest_cache
          key: craft-${{ github.run_id }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: craft-report
          path: craft-report
