# A quick search of every operator on one pair. Only faults that are not known fail.
name: craft
on: pull_request
permissions:
  contents: read
env:
  CRAFT: ${{ vars.CRAFT_SOURCE }} # One fixed version of pytest-craft: git+https://...@COMMIT, or a wheel.
  PAIR: pt:pd

jobs:
  quick:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - name: Install
        run: |
          pip install torch==2.13.0 --index-url https://download.pytorch.org/whl/cpu
          pip install paddlepaddle==3.3.1 "pytest-craft @ $CRAFT" # Then your own build, if the repository holds a framework.
      - name: Test
        run: >
          pytest -n auto --craft-pair="$PAIR" --craft-effort=quick --craft-report=craft-report
          --craft-known=builtin --craft-known=craft-known.yaml
      - name: Summarise
        if: always()
        run: cat craft-report/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: craft-report
          path: craft-report
