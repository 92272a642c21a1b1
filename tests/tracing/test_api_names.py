"""`show` and `suggest`, for names as a porter has them."""

import pytest

from pytest_craft.authoring.documentation.library import Library
from pytest_craft.authoring.lookup import look_up
from pytest_craft.catalog.loader import Catalog
from pytest_craft.cli import main
from pytest_craft.commands.suggest import _ranked
from pytest_craft.frameworks import frameworks


@pytest.mark.parametrize(
    ("name", "operator"),
    [
        ("nn.RMSNorm", "rms_norm"),
        ("torch.nn.RMSNorm", "rms_norm"),
        ("index_add_", "index_add"),
        ("torch.Tensor.index_add_", "index_add"),
        ("paddle.Tensor.add_", "add"),
        ("Tensor.view", "reshape"),
        ("Tensor.topk", "topk"),
        ("Tensor.sum", "sum"),
        ("F.gelu", "gelu"),
        ("keras.layers.LayerNormalization", "layer_norm"),
        ("paddle.nn.Conv1DTranspose", "conv_transpose1d"),
        ("nn.KLDivLoss", "kl_div"),
        ("nn.CircularPad2d", "pad_circular"),
        ("torch.Tensor.unfold", None),
        ("keras.layers.Average", None),
        ("torch.optim.Softmax", None),
    ],
)
def test_a_name_finds_its_operator_and_no_namesake(operators, name, operator):
    found = [op.name for op in look_up(Catalog(operators), name).operators]
    assert found[:1] == [operator] * bool(operator)


def test_show_says_how_the_name_differs(capsys):
    assert main(["show", "index_add_", "--no-dtypes"]) == 0
    shown = capsys.readouterr().out
    assert "writes its result into its first tensor" in shown
    assert "paddle.index_add(x, index, axis, values" in shown


@pytest.mark.frameworks
@pytest.mark.parametrize(
    ("api", "target", "best"),
    [
        ("torch.optim.AdamW", "pd", "paddle.optimizer.AdamW"),
        ("torch.optim.AdamW", "tf", "tf.keras.optimizers.AdamW"),
        ("mindspore.nn.Adam", "pt", "torch.optim.Adam"),
        ("torch.optim.lr_scheduler.StepLR", "pd", "paddle.optimizer.lr.StepDecay"),
        ("torch.nn.init.kaiming_normal_", "tf", "tf.keras.initializers.HeNormal"),
        ("torch.utils.data.DataLoader", "pd", "paddle.io.DataLoader"),
        ("torch.save", "pd", None),
    ],
)
def test_what_is_no_operator_is_offered_its_own_kind_or_nothing(pool, api, target, best):
    library = Library(pool)
    ranked = _ranked(library, library[api], frameworks()[target], ())
    assert [each.api for each in ranked[:1]] == [best] * bool(best)
    assert {each.api.rpartition(".")[0] for each in ranked} <= {str(best).rpartition(".")[0]}
