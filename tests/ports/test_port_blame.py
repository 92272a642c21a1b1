"""A port's mistakes: the module, the cause and the script."""

import pytest

from pytest_craft.engine.options import Options
from pytest_craft.errors import UsageError
from pytest_craft.report.text import describe
from pytest_craft.sources.ports.items import tasks

real = pytest.mark.frameworks
LAYER = "model.layers.1"


@real
@pytest.mark.parametrize("port", ["decoder_pd:permuted", "decoder_pd:scale_in_weights", "decoder_keras:correct"])
def test_a_right_port_passes_however_it_is_arranged(checked, port):
    result = checked("decoder_pt:build", port)
    assert (result.outcome, result.findings) == ("passed", [])
    assert result.judged["value"]["judged"] > 60
    assert result.judged["gradient"]["judged"] > 15


@real
def test_what_was_matched_is_shown(checked):
    facts = checked("convnet_pt:build", "convnet_keras:correct").details["port"]
    assert facts["inputs"] == ["channels last"]
    assert facts["weights"]["dense_1.kernel"] == "7.weight, transposed"
    assert facts["modules"]["batch_normalization"] == "1"
    assert not any(facts["unmatched"].values())


@real
@pytest.mark.parametrize(
    ("mistake", "ours", "theirs", "cause"),
    [
        ("rotary_layout", ".self_attn", ".attn", "every other element here"),
        ("no_mask", ".self_attn", ".attn", "comes from model (Body), and is like nothing in the source"),
        ("dropout", ".self_attn", ".attn", "other values at each run"),
        ("post_norm", "", "", "should be the output of blocks.1.norm1"),
        ("residual", "", "", "the residual is the output of model.layers.1.input_norm"),
        ("gate_order", ".ffn", ".mlp", "ffn.w3 in the other order"),
        ("k_untransposed", ".self_attn.k_proj", ".attn.qkv", "the source's, not transposed"),
        ("not_loaded", ".self_attn.o_proj", ".attn.out", "never loaded"),
    ],
)
def test_the_module_and_the_cause_are_named(checked, mistake, ours, theirs, cause):
    result = checked("decoder_pt:build", f"decoder_pd:{mistake}")
    (finding,) = result.findings
    assert (result.outcome, finding.verdict, finding.check, finding.blamed) == ("failed", "disagree", "port", [])
    assert finding.module == {"pt": f"blocks.1{theirs}", "pd": LAYER + ours}
    assert cause in describe(finding)


@real
def test_several_mistakes_are_listed_in_order_even_if_the_example_hides_one(checked):
    result = checked("decoder_pt:build", "decoder_pd:scale__tanh_gelu__epsilon")
    assert [(each.module["pd"], each.detail) for each in result.findings] == [
        (f"{LAYER}.self_attn", "a constant is 0.25 here and 0.353553 in the source"),
        (f"{LAYER}.post_norm", "a constant is 1e-5 here and 1e-6 in the source"),
        (f"{LAYER}.ffn", 'gelu\'s approximate is "tanh" here and "none" in the source'),
    ]
    assert "not on the example" in result.findings[1].conditions[0]


@real
def test_a_norm_between_two_wrong_strides_is_not_blamed(checked):
    findings = checked("convnet_pt:strided", "convnet_pd:stride_too_early").findings
    assert [each.module["pd"] for each in findings] == ["0", "2"]
    assert all("the stride is" in each.detail for each in findings)


@real
def test_a_fused_weight_in_the_wrong_order_is_not_taken_for_a_layout(checked):
    (finding,) = checked("decoder_pt:build", "decoder_keras:fused_order").findings
    assert finding.module == {"pt": "blocks.0.attn.qkv", "tf": "block0.attention.fused"}
    assert "those here are 2, 1, 3 of the right ones" in finding.detail


@real
@pytest.mark.parametrize(
    ("model", "port", "symptom", "module"),
    [
        ("decoder_pt:faint", "decoder_pd:faint__gate_order", "value", f"{LAYER}.ffn"),
        ("decoder_pt:build", "decoder_pd:detached", "gradient", f"{LAYER}.self_attn"),
        ("convnet_pt:build", "convnet_pd:padding", "shape", "0"),
        ("convnet_pt:sgd", "convnet_pd:sgd__statistics", "state", "1"),
        ("convnet_pt:sgd", "convnet_pd:sgd__momentum", "update", ""),
    ],
)
def test_a_script_fails_until_the_port_is_right(checked, run_script, folders, model, port, symptom, module):
    (finding,) = checked(model, port).findings
    assert (finding.symptom, finding.module["pd"]) == (symptom, module)
    assert "pytest_craft" not in finding.script
    done = run_script(finding, **folders)
    assert (done.returncode, b"Traceback" in done.stderr) == (1, False)
    name = port.partition(":")[2]
    right = name.rpartition("__")[0] or "correct"
    finding.script = finding.script.replace(f".{name}()", f".{right}()")
    assert run_script(finding, **folders).returncode == 0


@real
def test_a_framework_that_is_wrong_is_blamed_and_the_port_is_not(checked):
    result = checked("convnet_pt:build", "convnet_ms:own_tanh")
    assert [(each.operator, each.verdict, each.blamed) for each in result.findings] == [("tanh", "defect", ["ms"])]
    assert "  6 (Tanh) is ported rightly, and differs because a framework is wrong" in result.lines


@real
def test_what_is_random_cannot_pass(checked):
    result = checked("convnet_pt:with_dropout", "convnet_pd:dropout")
    assert (result.outcome, result.findings) == ("skipped", [])
    assert result.message == "the output of 8 was not judged: the source gives other values at each run"


@real
@pytest.mark.parametrize(
    ("model", "port", "message"),
    [
        ("convnet_pt:other", "convnet_pd:correct", "have nothing in common: no weight and no output"),
        ("convnet_pt:build", "convnet_pd:untrained", "copy them: pytest-craft weights convnet_pt:build"),
        ("convnet_pt:build", "convnet_pd:larger", "float32 [4, 3, 8, 8] is not float32 [4, 3, 6, 6] in another"),
        ("convnet_pt:build", "decoder_pd:correct", "do not fit those of the source"),
        ("convnet_pt:build", "convnet_pd:wrong_hint", 'name "15", which is no module of the source'),
        ("convnet_pt:build", "convnet_pd:misspelt", 'Did you mean "optimizer"?'),
        ("convnet_pt:build", "convnet_pd:sgd", "Training is compared when both do"),
    ],
)
def test_models_that_cannot_be_compared_are_an_error(checked, model, port, message):
    result = checked(model, port)
    assert result.outcome == "error"
    assert message in result.message


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"pair": ("pt:pd",)}, "needs its source"),
        ({"pair": ("pt:pd",), "model": ("a:one", "a:two")}, "needs its source"),
        ({"model": ("a:one",)}, "as in --craft-pair=pt:pd"),
    ],
)
def test_a_port_needs_a_source_and_a_pair(settings, message):
    with pytest.raises(UsageError, match=message):
        tasks(Options(port=("b:build",), **settings), 1)
