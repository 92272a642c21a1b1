# Every operator on one pair, in four shards. Only faults that are not known fail.
name: craft
on: pull_request
permissions:
  contents: read
env:
  CRAFT: ${{ vars.CRAFT_SOURCE }} # Where pip finds pytest-craft: git+https://..., or a wheel.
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
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install
        run: |
          pip install torch --index-url https://download.pytorch.org/whl/cpu
          pip install "pytest-craft[paddle] @ $CRAFT" # Then your own build, if the pull request changes a framework.
      - name: Test
        run: >
          pytest -n auto --craft-pair="$PAIR" --craft-shard="$SHARD/4" --craft-report="shard-$SHARD"
          --craft-known=builtin --craft-known=craft-known.yaml --junitxml="shard-$SHARD/junit.xml"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}

  report:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install
        run: pip install "pytest-craft @ $CRAFT"
      - uses: actions/download-artifact@v5
        with:
          pattern: shard-*
      - name: Merge
        run: pytest-craft report shard-* -o craft-report
      - name: Summarise
        if: always()
        run: cat craft-report/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: craft-report
          path: craft-report
