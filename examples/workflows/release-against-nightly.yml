# The same cases on the release and on the nightly build. It fails on what only the nightly gets wrong.
name: craft release against nightly
on:
  schedule:
    - cron: "43 4 * * *"
  workflow_dispatch:
permissions:
  contents: read
env:
  CRAFT: ${{ vars.CRAFT_SOURCE }} # One fixed version of pytest-craft: git+https://...@COMMIT, or a wheel.
  PAIR: pt:pd

jobs:
  compare:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - name: Install the release
        run: |
          pip install torch==2.13.0 --index-url https://download.pytorch.org/whl/cpu
          pip install paddlepaddle==3.3.1 "pytest-craft @ $CRAFT"
      # Known findings are tied to versions, so they are off on both sides. Status 1 only says that there are findings.
      - name: Test the release
        run: pytest -n auto --craft-pair="$PAIR" --craft-known=off --craft-report=reports/release || test $? -eq 1
      - name: Install the nightly build
        run: pip install --upgrade --pre torch --index-url https://download.pytorch.org/whl/nightly/cpu # Not pinned: it is what is tested.
      - name: Test the nightly build
        run: pytest -n auto --craft-pair="$PAIR" --craft-known=off --craft-report=reports/nightly || test $? -eq 1
      - name: Compare
        run: pytest-craft compare reports/release reports/nightly --format=markdown >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: craft-reports
          path: reports
