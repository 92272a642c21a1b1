import random
import sys
from collections import Counter
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_craft.cli import main
from pytest_craft.report.folder import read_report
from pytest_craft.session.shards import shards


@given(st.lists(st.integers(1, 12), min_size=1, max_size=60), st.integers(1, 9))
def test_shards_are_complete_balanced_and_independent_of_order(pairs, count):
    items = [f"craft::f::op{n}[p{pair}]" for n, size in enumerate(pairs) for pair in range(size)]
    owners = shards(items, count)
    assert owners.keys() == set(items)
    loads = [Counter(owners.values())[index] for index in range(1, count + 1)]
    assert sum(loads) == len(items)
    assert max(loads) - min(loads) <= min(max(pairs), max(1, len(items) // count))
    assert shards(random.Random(0).sample(items, len(items)), count) == owners


def test_an_operator_stays_whole_and_each_shard_gets_its_part_of_every_kind():
    operators = [f"craft::{family}::op{n}[p{pair}]" for family in "ab" for n in range(6) for pair in range(12)]
    campaigns = [f"craft::fuzz::guided-{n}of6[p0]" for n in range(1, 7)]
    own = [f"tests/test_{n}.py::test_{m}" for n in range(3) for m in range(4)]
    owners = shards([*operators, *campaigns, *own], 3)
    assert len({(item.partition("[")[0], owners[item]) for item in operators}) == 12
    for kind in (operators[:72], operators[72:], campaigns, own):
        assert Counter(owners[item] for item in kind) == dict.fromkeys((1, 2, 3), len(kind) // 3)
    assert shards(operators, 3).items() <= owners.items()


def test_the_merged_shards_equal_the_whole_run(pytester, toys):
    options = toys(a="fake.negate", b="fake.wrong_value")

    def run(name, *more):
        with pytest.MonkeyPatch.context() as patch:  # NumPy cannot be imported twice.
            patch.setattr("_pytest.pytester.SysModulesSnapshot.restore", lambda self: sys.modules)
            return pytester.runpytest_inprocess(*options, f"--craft-report={name}", "--cache-clear", *more).ret

    assert run("whole", "--junitxml=junit.xml") == 1
    assert [run(f"part{index}", f"--craft-shard={index}/3") for index in (1, 2, 3)] == [0, 1, 0]
    assert main(["report", "part1", "part2", "part3", "-o", "merged"]) == 1
    whole, merged = (read_report(pytester.path / name) for name in ("whole", "merged"))
    assert (merged.items, merged.gaps) == (whole.items, [])

    run("part2", "--craft-shard=2/3", "-k", "a")
    assert main(["report", "part1", "part2", "part3", "-o", "merged"]) == 2

    case = ElementTree.parse(pytester.path / "junit.xml").find(".//testcase[@name='b[good-bad]']")
    properties = {each.get("name"): each.get("value") for each in case.iter("property")}
    wanted = {"craft_blamed": "bad", "craft_compared": "1", "craft_findings": whole.findings[0].id}
    assert (wanted | {"craft_bad_version": "1.2.0"}).items() <= properties.items()


@pytest.mark.parametrize("workers", [[], ["-n", "1"]], ids=["alone", "xdist"])
def test_a_shard_may_be_empty_only_if_another_is_not(pytester, toys, workers):
    options = [*toys(a="fake.negate"), "--craft-shard=2/2", *workers]
    assert pytester.runpytest_subprocess(*options).ret == pytest.ExitCode.OK
    assert read_report(pytester.path / "out").status == "passed"
    assert pytester.runpytest_subprocess(*options, "-k", "misspelt").ret == pytest.ExitCode.NO_TESTS_COLLECTED
    assert read_report(pytester.path / "out").status == "incomplete"
