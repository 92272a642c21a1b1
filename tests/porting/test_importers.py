import itertools
import json
import shutil
import socket
import struct
import subprocess
import types

import pytest

from pytest_craft.authoring import progress
from pytest_craft.authoring.importers.model import TensorSpec
from pytest_craft.authoring.importers.mongo import dumped_documents, shown_address
from pytest_craft.authoring.importers.sources import read
from pytest_craft.cli import main
from pytest_craft.errors import UsageError

NONE = "\u65e0\u5bf9\u5e94\u5b9e\u73b0"
TABLE = f"""\
pytorch-api,tensorflow-api,confidence,reason
torch.abs,tf.abs,high,"the same, exactly"
torch.addbmm,{NONE},high,
torch.nn.ReLU,tf.keras.layers.ReLU,low,\u4e00\u81f4
"""
CLEAN = [("torch.abs", "tf.abs", "high"), ("torch.nn.ReLU", "tf.keras.layers.ReLU", "low")]
SPELLINGS = {name.lower(): name for name in CLEAN[1][:2]}
DOCUMENT = {
    "api": "torch.cumsum",
    "input": [{"shape": [2, 3], "dtype": "torch.float32"}, {"shape": [4], "dtype": "torch.int64"}],
    "dim": [-1],
    "*scales": [[0.5, None, True]],
    "out": [],
}


def bson(value):
    """Enough of an encoder for the documents here."""
    body = b""
    for key, each in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(each, str):
            kind, data = 2, struct.pack("<i", len(each) + 1) + each.encode() + b"\0"
        elif isinstance(each, dict | list):
            kind, data = 3 + isinstance(each, list), bson(each)
        else:
            kind, layout = {bool: (8, "<?"), int: (16, "<i"), float: (1, "<d"), type(None): (10, "")}[type(each)]
            data = struct.pack(layout, each) if layout else b""
        body += bytes([kind]) + str(key).encode() + b"\0" + data
    return struct.pack("<i", len(body) + 5) + body + b"\0"


@pytest.fixture
def imported(tmp_path):
    def read_content(content, name="table.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read(str(tmp_path / name), SPELLINGS.get, **options)

    return read_content


SAVED = {
    "clean": TABLE,
    "bom": TABLE.encode("utf-8-sig"),
    "gbk": TABLE.encode("gbk"),
    "utf-16 with tabs": TABLE.replace(",", "\t").encode("utf-16"),
    "utf-16 with no mark": TABLE.encode("utf-16-le"),
    "semicolons": "sep=;\n" + TABLE.replace(",", ";"),
    "title and empty rows": "Mappings, PyTorch to TF,,\n,,,\n" + TABLE.replace("\n", "\n,,,\n\n"),
    "crlf": TABLE.replace("\n", "\r\n"),
    "cr": TABLE.replace("\n", "\r"),
    "upper case": TABLE.upper(),
    "lower case": TABLE.lower(),
    "title case": TABLE.title(),
    "padding": TABLE.replace("torch.", " torch.").replace("tf.abs", "tf.abs\u00a0\u200b"),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_table_from_a_spreadsheet_imports_as_the_clean_one(imported, form):
    result = imported(SAVED[form])
    assert [(each.source, each.target, each.claimed) for each in result.candidates] == CLEAN
    assert (result.candidates[1].note, len(result.unmatched), result.rejected) == ("\u4e00\u81f4", 1, [])


def test_the_source_is_the_first_column_unless_another_is_named(imported):
    table = "PyTorch APIs,PaddlePaddle APIs,MindSpore APIs\ntorch.abs,paddle.abs,mindspore.ops.abs\n"
    assert [each.target for each in imported(table).candidates] == ["paddle.abs", "mindspore.ops.abs"]
    assert [each.target for each in imported(table, source="ms").candidates] == ["torch.abs", "paddle.abs"]
    assert imported("torch.abs,tensorflow.abs\n").candidates[0].target == "tf.abs"


def test_every_rejected_row_has_its_line_and_reason(imported, tmp_path):
    rows = {
        'torch.abs,tf.abs,,"two\nlines"': "",
        f"torch.sin,open('{tmp_path}/proof' + 'x')": "is an expression",
        "torch.cos,tf._api.cos": "is a private name",
        "torch.tan,paddle.tan": "stands in the column of tf",
        "numpy.exp,tf.exp": "does not begin with",
        "torch.abs,tf.abs": "repeats line 2",
        ",tf.log": "has no source API",
        'torch.neg,tf.negative,,"never closed': "Check its quotes",
        "torch.erf,tf.math.erf": "",
    }
    result = imported("pt,tf,confidence,reason\n" + "\n".join(rows))
    assert [each.place for each in result.rejected] == [f"table.csv:{line}" for line in range(4, 11)]
    assert all(cause in each.reason for cause, each in zip(filter(None, rows.values()), result.rejected, strict=True))
    assert [each.place for each in result.candidates] == ["table.csv:2", "table.csv:11"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "name,size\nx,1\n", "no header that names two frameworks"),
        ("a.csv", "", "is empty"),
        ("a.csv", b"PK\x03\x04", "Save the sheet as CSV"),
        ("a.json", '{\n"a": }', "a.json:2: not valid JSON"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.json", '{"a": 1}', "neither Craft's cases"),
        ("a.json", '{"format": 2}', "has format 2"),
        ("a.json", '{"format": 1, "candidates": [{"source": "torch.abs", "target": "tf.abs(1)"}]}', "an expression"),
        ("a.bson", bson(DOCUMENT)[:-3], "is damaged"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_cannot_be_read_names_the_cause(imported, name, content, cause):
    with pytest.raises(UsageError, match=cause):
        imported(content, name)


def test_paconvert(imported):
    changes = {"dim": "axis", "out": "", "range": ["min", "max"], "x": "y=print(1)"}
    entries = {
        "torch.abs": {"Matcher": "ChangePrefixMatcher"},
        "torch.cat": {"Matcher": "GenericMatcher", "paddle_api": "paddle.concat", "kwargs_change": changes},
        "torch.addr": {"Matcher": "AddRMatcher"},
        "os.environ.get": {"Matcher": "Other"},
    }
    result = imported(json.dumps(entries, indent=0), "mapping.json")
    assert [(each.target, each.renames) for each in result.candidates] == [
        ("paddle.abs", {}),
        ("paddle.concat", {"dim": "axis", "out": None}),
    ]
    assert [each.place for each in (*result.unmatched, *result.rejected)] == ["mapping.json:18", "mapping.json:21"]


def test_craft_cases(imported):
    tensors = [{"shape": [2], "dtype": "int32"}, {"shape": [2], "dtype": "string"}, {"shape": [-1]}]
    cases = [{"inputs": {"x": each, "axis": 0}} for each in (*tensors, tensors[0])]
    result = imported(json.dumps({"test_cases": {"tf.cumsum": {"test_cases": cases}}}), "cases.json")
    assert [each.args for each in result.examples] == [{"x": TensorSpec(shape=[2], dtype="int32"), "axis": 0}]
    assert [each.place for each in result.rejected] == ["cases.json:1, case 2", "cases.json:1, case 3"]
    assert result.repeats == 1


def test_a_dump_gives_calls_that_survive_storing(tmp_path, capsys):
    (dump := tmp_path / "argVS.bson").write_bytes(bson(DOCUMENT) + bson({"dim": [1]}))
    assert main(["import", str(dump), "-o", str(tmp_path / "out.json")]) == 0
    assert "argVS.bson, document 2: the document has no name" in capsys.readouterr().out
    assert json.loads((tmp_path / "out.json").read_text())["format"] == 1
    stored = read(str(tmp_path / "out.json"))
    assert stored == read(str(dump))
    tensor = TensorSpec(shape=[4], dtype="int64")
    assert stored.examples[1].args == {"input": tensor, "dim": -1, "scales": [0.5, None, True]}


def test_an_address_is_shown_without_its_password():
    assert shown_address("mongodb://me:p%40ss@127.0.0.1:1/db?authSource=admin") == "mongodb://127.0.0.1:1/db"


@pytest.mark.parametrize(
    ("name", "candidates", "others"),
    [
        ("craft-pt_tf.csv", 362, 103),
        ("craft-unified.csv", 1149, 246),
        ("craft-legacy-pt_pd.csv", 189, 41),
        ("craft-ms_pd.csv", 238, 113),
        ("craft-pd_pt.csv", 303, 25),
        ("paconvert-api_mapping.json", 1558, 454),
    ],
)
def test_every_row_of_a_real_table_is_accounted_for(peers, name, candidates, others):
    result = read(str(peers / name))
    assert (len(result.candidates), len(result.unmatched) + len(result.rejected)) == (candidates, others)


def test_every_real_craft_case_is_accounted_for(peers):
    result = read(str(peers / "craft-tf-cases.json"))
    assert len(result.examples) + result.repeats + len(result.rejected) == 1053


def test_the_real_dump_reads_as_the_driver_reads_it(peers):
    driver, data = pytest.importorskip("bson"), (peers / "freefuzz-argVS.bson").read_bytes()
    ours, theirs = list(dumped_documents(data, "dump")), driver.decode_all(data)
    assert json.dumps([each | {"_id": 0} for each in ours]) == json.dumps([each | {"_id": 0} for each in theirs])


@pytest.mark.mongo
def test_a_server_gives_what_its_dump_gives(tmp_path, imported):
    pymongo = pytest.importorskip("pymongo")
    assert shutil.which("mongod"), "--opt-in=mongo needs mongod on PATH"
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address = f"mongodb://127.0.0.1:{port}"
    command = ["mongod", "--dbpath", tmp_path, "--bind_ip", "127.0.0.1", "--port", str(port), "--nounixsocket"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        try:
            with pymongo.MongoClient(address, serverSelectionTimeoutMS=60_000) as client:
                client["freefuzz-torch"]["argVS"].insert_one(dict(DOCUMENT))
            assert read(address).examples == imported(bson(DOCUMENT), "argVS.bson").examples != []
            with pytest.raises(UsageError, match="Its collections: argVS"):
                read(address, collection="other")
        finally:
            server.terminate()
    with pytest.raises(UsageError, match=f"cannot read {address}"):
        read(f"{address}/?serverSelectionTimeoutMS=100")


@pytest.fixture
def slow_clock(monkeypatch):
    """A second passes at each look."""
    monkeypatch.setattr(progress, "time", types.SimpleNamespace(monotonic=itertools.count().__next__))


def test_progress_comes_by_the_clock_however_long_the_table(slow_clock, capsys):
    assert len(list(itertools.islice(progress.progress(range(500_000), "validating"), 6))) == 6
    assert capsys.readouterr().err == "validating: 5 of 500,000\n"


def test_reading_a_table_shows_progress(slow_clock, write, capsys):
    table = write("pt,tf\n" + "".join(f"torch.f{number},tf.f{number}\n" for number in range(7)), "t.csv")
    assert main(["import", str(table)]) == 0
    assert capsys.readouterr().err == "reading rows: 5 of 7\n"
