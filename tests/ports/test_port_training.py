"""A port's optimiser, loss and schedule."""

import pytest

pytestmark = pytest.mark.frameworks


@pytest.mark.parametrize(
    ("model", "port", "steps"),
    [
        ("convnet_pt:adamw", "convnet_pd:adamw__long", 50),
        ("convnet_pt:adamw", "convnet_keras:adamw", 5),
        ("convnet_pt:sgd", "convnet_keras:sgd", 5),
        ("convnet_pt:sgd", "convnet_ms:sgd", 5),
    ],
)
def test_a_right_port_trains_with_no_alarm(checked, model, port, steps):
    result = checked(model, port)
    assert (result.outcome, result.details["training"]["agreed"]) == ("passed", steps)
    theirs, ours = result.details["training"]["curves"]["loss"].values()
    assert len(ours) == steps
    assert ours[-1] < ours[0]
    assert ours == pytest.approx(theirs, rel=0.02)


@pytest.mark.parametrize(
    ("port", "first", "cause"),
    [
        ("sgd__decay", "the update of 1.weight at step 1", "weight decay is 0.0001 here and 0 in the source"),
        ("adamw__epsilon", "the update of 5.bias at step 1", "epsilon is 1e-7 here and 1e-8 in the source"),
        ("sgd__schedule", "the learning rate at step 3", "the learning rate is 0.045 here and 0.05 in the source"),
        ("sgd__loss", "the loss at step 1", "the loss is the source's times 4"),
    ],
)
def test_the_first_to_part_is_named(checked, port, first, cause):
    result = checked(f"convnet_pt:{port.partition('__')[0]}", f"convnet_pd:{port}")
    (finding,) = result.findings
    assert (result.outcome, finding.check, finding.output) == ("failed", "port", first)
    assert cause in finding.detail
