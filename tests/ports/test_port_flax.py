"""Ports to Flax: both kinds of module, Optax, and Flax as the source."""

from pathlib import Path

import numpy as np
import pytest

pytestmark = pytest.mark.frameworks


@pytest.mark.parametrize(
    ("model", "port"), [("encoder_pt:build", "encoder_nnx:correct"), ("encoder_nnx:correct", "encoder_pt:build")]
)
def test_a_right_port_passes_in_either_direction(checked, model, port):
    result = checked(model, port)
    assert (result.outcome, result.findings) == ("passed", [])
    assert result.judged["gradient"]["judged"] >= 10
    unmatched = result.details["port"]["unmatched"]
    assert unmatched["weights of the port"] == unmatched["weights of the source"] == []


def test_the_classic_mistakes_are_named_with_their_modules(checked, run_script, folders):
    findings = checked("encoder_pt:build", "encoder_nnx:epsilon__gelu__untransposed").findings
    assert [(each.module["jx"], each.module["pt"], each.detail) for each in findings] == [
        ("ln", "norm", "epsilon is 1e-6 here and 1e-5 in the source"),
        ("ffn", "mlp", "it applies the tanh approximation of gelu here, and the exact gelu in the source"),
        ("ffn.second", "mlp.down", "ffn.second.kernel: this weight is the source's, not transposed"),
    ]
    done = run_script(findings[0], **folders)
    assert (done.returncode, b"Traceback" in done.stderr) == (1, False)


def test_a_lost_gradient_is_placed(checked):
    (finding,) = checked("encoder_pt:build", "encoder_nnx:detached").findings
    assert (finding.symptom, finding.module["jx"]) == ("gradient", "ffn")


def test_the_heads_of_attention_get_their_weights_and_the_printed_line_loads_them(copied, folders):
    port, copy = copied("encoder_pt:build", "encoder_nnx:untrained")
    assert copy.is_right
    path = Path(folders["CONVNET_WEIGHTS"], "encoder.msgpack")
    port.save(copy.weights, path)
    path.with_name("loading.txt").write_text(port.file.loading.format(str(path)))
    loaded, _ = copied("encoder_pt:build", "encoder_nnx:untrained__loading")
    by_hand, _ = copied("encoder_pt:build", "encoder_nnx:correct")
    for name, weight in by_hand.weights.items():
        np.testing.assert_array_equal(loaded.weights[name].value.data, weight.value.data)


def test_a_bound_linen_module_passes_with_the_weights_that_were_copied(checked):
    result = checked("convnet_pt:build", "convnet_linen:correct")
    assert result.outcome == "passed"
    assert result.details["port"]["weights"]["BatchNorm_0.var"] == "1.running_var"


def test_optax_trains_with_no_alarm(checked):
    result = checked("convnet_pt:adamw", "convnet_linen:adamw")
    assert (result.outcome, result.details["training"]["agreed"]) == ("passed", 5)
    theirs, ours = result.details["training"]["curves"]["learning rate"].values()
    assert ours == pytest.approx(theirs)


def test_the_default_decay_of_optax_is_named(checked):
    (finding,) = checked("convnet_pt:adamw", "convnet_linen:adamw__decay").findings
    assert "weight decay is 0.0001 here and 0.01 in the source" in finding.detail


@pytest.mark.parametrize(
    ("port", "message"),
    [
        ("hidden", "hides the variables of its Net. Return (module, variables)"),
        ("only_params", 'the variables have no "params"'),
        ("flat", "or as (module, variables)"),
    ],
)
def test_another_form_of_model_is_an_error_that_says_what_to_return(checked, port, message):
    result = checked("convnet_pt:build", f"convnet_linen:{port}")
    assert result.outcome == "error"
    assert message in result.message
