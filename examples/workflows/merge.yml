# The default search of every operator on one pair, in four shards. Only faults that are not known fail.
name: craft merge
on:
  push:
    branches: [main]
permissions:
  contents: read
env:
  CRAFT: ${{ vars.CRAFT_SOURCE }} # One fixed version of pytest-craft: git+https://...@COMMIT, or a wheel.
  PAIR: pt:pd

jobs:
  shard:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}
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
          pytest -n auto --craft-pair="$PAIR" --craft-effort=default --craft-shard="$SHARD/4" --craft-report="shard-$SHARD"
          --craft-known=builtin --craft-known=craft-known.yaml --junitxml="shard-$SHARD/junit.xml"
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}

  report:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - name: Install
        run: pip install "pytest-craft @ $CRAFT"
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
      - name: Merge
        run: pytest-craft report shard-* -o craft-report
      - name: Summarise
        if: always()
        run: cat craft-report/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: craft-report
          path: craft-report
