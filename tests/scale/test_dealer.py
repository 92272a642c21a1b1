"""The scheduler, driven as xdist drives it, with workers that only keep time."""

from types import SimpleNamespace

import pytest

from pytest_craft.session.dealer import Dealer
from pytest_craft.session.shards import is_long


class Worker:
    def __init__(self):
        self.gateway = SimpleNamespace(id="gw")
        self.queue, self.ran, self.clock, self.shutting_down = [], [], 0, False

    def send_runtest_some(self, indices):
        assert not self.shutting_down
        self.queue += indices

    def shutdown(self):
        self.shutting_down = True


@pytest.fixture
def start(pytester):
    def started(items, count, reported=()):
        dealer = Dealer(pytester.parseconfig(f"--tx={count}*popen"), None, reported)
        return dealer, join(dealer, items, count)

    return started


def join(dealer, items, count=1):
    workers = [Worker() for _ in range(count)]
    for worker in workers:
        dealer.add_node(worker)
        dealer.add_node_collection(worker, items)
    dealer.schedule()
    return workers


def finish(dealer):
    """A worker runs an item only when it holds the next, or has been told that there is none."""
    while ready := [each for each in dealer.nodes if len(each.queue) > (not each.shutting_down)]:
        worker = min(ready, key=lambda each: each.clock)
        index = worker.queue.pop(0)
        worker.ran.append(dealer.collection[index])
        worker.clock += 100 if is_long(worker.ran[-1]) else 1
        dealer.mark_test_complete(worker, index)
    assert dealer.tests_finished
    assert not dealer.has_pending


def operators(count, pairs):
    return [f"craft::f::op{n}[p{pair}]" for n in range(count) for pair in range(pairs)]


@pytest.mark.parametrize(("count", "pairs", "workers"), [(40, 12, 2), (40, 12, 7), (1, 12, 4), (9, 1, 4), (1, 1, 3)])
def test_each_item_runs_once_and_only_the_last_operators_are_split(start, count, pairs, workers):
    items = [*operators(count, pairs), *(f"test_own.py::test_{n}" for n in range(count // 2))]
    dealer, nodes = start(items, workers)
    finish(dealer)
    assert sorted(item for each in nodes for item in each.ran) == sorted(items)
    assert max(each.clock for each in nodes) <= len(items) / workers + max(2, pairs // 3)
    places = {(item.partition("[")[0], each) for each in nodes for item in each.ran if item.startswith("craft")}
    assert len(places) <= count + workers * (pairs > 1) * 3


@pytest.mark.parametrize(("pairs", "others"), [(1, 0), (1, 20), (3, 0)])
def test_campaigns_go_to_different_workers(start, pairs, others):
    campaigns = [f"craft::fuzz::flow-{n}of3[p{pair}]" for n in (1, 2, 3) for pair in range(pairs)]
    dealer, nodes = start([*campaigns, *operators(others, 2)], 3)
    finish(dealer)
    assert [sum(map(is_long, each.ran)) for each in nodes] == [pairs] * 3


def test_an_item_is_blamed_for_a_worker_s_death_only_the_second_time(start):
    items = operators(3, 2)
    dealer, (first,) = start(items, 1)
    assert dealer.remove_node(first) is None
    (second,) = join(dealer, items)
    assert dealer.remove_node(second) == items[0]
    (third,) = join(dealer, items)
    finish(dealer)
    assert sorted(third.ran) == items[1:]


def test_what_was_reported_does_not_run_again(start):
    items = operators(3, 2)
    dealer, (first,) = start(items, 1, reported=items[:1])
    assert dealer.remove_node(first) is None
    (second,) = join(dealer, items)
    finish(dealer)
    assert second.ran == items[1:]
