import http.server
import json
import math
import threading
import time

import pytest

from pytest_craft.authoring.documentation import safety
from pytest_craft.authoring.documentation.constraints import derive, plain
from pytest_craft.authoring.documentation.crawler import Crawler, page_url
from pytest_craft.authoring.documentation.docstring import from_facts
from pytest_craft.authoring.documentation.model import Parameter
from pytest_craft.authoring.documentation.page import from_page
from pytest_craft.authoring.drafts.draft import from_doc
from pytest_craft.authoring.drafts.text import mapping_text
from pytest_craft.catalog.loader import load_catalog
from pytest_craft.cli import main
from pytest_craft.errors import UsageError

BUILT_IN = """\
blend(input, weight, dim=-1, *, mode='mean', rate=0.5, out=None) -> Tensor

Blends the rows of :attr:`input`.

Args:
    input (Tensor): a tensor of shape :math:`(*, M, K)`, of type float32
        or float64.
    weight (Tensor): of shape :math:`(K, N)`.
    dim (int, optional): the axis.

Keyword args:
    mode (str): ``'mean'`` | ``'sum'``.
    rate (float): in the range [0, 1).

.. function:: blend(input, other) -> Tensor
"""
SPHINX = """<dl class="py function"><dt>torch.blend(<em>input</em>, <em>mode='mean'</em>)</dt><dd><p>Blends.</p>
<dl class="field-list"><dt>Parameters</dt><dd><ul>
<li><p><strong>input</strong> (<em>Tensor</em>) &ndash; a 2-D tensor of float32.</p></li>
<li><p><strong>mode</strong> (<em>str</em>) &ndash; &lsquo;mean&rsquo; or &lsquo;sum&rsquo;.</p></li>
</ul></dd></dl></dd></dl>"""
SECOND_FUNCTION = """<dl class="py function"><dt>torch.special.blend_all(<em>input</em>)</dt><dd><p>Blends all.</p>
<dl class="field-list"><dt>Parameters</dt><dd><p><strong>input</strong> &ndash; a 3-D tensor.</p></dd></dl></dd></dl>"""
TABLES = """<pre class="tfo-signature-link"><code>tf.blend(\n x, axis=0\n)</code></pre><table><tr><th>Args</th></tr>
<tr><td><code>x</code></td><td>A Tensor of <code>half</code>, <code>int32</code>.</td></tr></table>"""


def doc_of(docstring, api="torch.blend", home="torch"):
    facts = {"class": False, "home": home, "qualname": "blend", "signature": None, "call_signature": None}
    return from_facts(api, facts | {"docstring": docstring})


def test_a_docstring_gives_parameters_and_their_constraints():
    doc = doc_of(BUILT_IN)
    x, weight, dim, mode, rate, out = doc.parameters
    assert (x.dtypes, x.shape, x.rank[0]) == (("float32", "float64"), ("...", "M", "K"), 2)
    assert weight.rank == (2, 2)
    assert (dim.kind, dim.value, out.kind) == ("axis", -1, "ignored")
    assert (mode.choices, mode.passing) == (("mean", "sum"), "keyword_only")
    assert rate.range == (0, math.nextafter(1, 0))
    assert doc.summary == "Blends the rows of input."
    assert [each.name for each in doc.overloads[1]] == ["input", "other"]


@pytest.mark.parametrize(
    ("text", "key", "expected"),
    [
        ("A `Tensor` of `half` or `float32`.", "dtypes", ("float32", "float16")),
        ("A tensor of float32. It cannot be bool.", "dtypes", ("float32",)),
        ("The upper half of a matrix.", "dtypes", ()),
        ("A 4-D or 5-D tensor.", "rank", (4, 5)),
        ("A tensor with at least 2 dimensions.", "rank", (2, 16)),
        ("A tensor with at least 2 elements.", "rank", None),
        ("A tensor of shape (d1, ..., dn).", "shape", ()),
        ("A tensor of non-negative numbers.", "range", (0, math.inf)),
    ],
)
def test_words_become_constraints(text, key, expected):
    assert getattr(derive(Parameter("x", text=plain(text)), first=True), key) == expected


def test_a_draft_loads_and_says_where_each_constraint_came_from(tmp_path):
    (path := tmp_path / "draft.yaml").write_text(mapping_text(from_doc(doc_of(BUILT_IN)), "1.0"))
    op = load_catalog([path]).operators["blend"]
    assert op.bindings["pt"].call.text == "torch.blend(input, weight, dim=dim, mode=mode, rate=rate)"
    assert op.dtypes == ("float32", "float64")
    assert (op.params["rate"].real, op.params["rate"].source) == ((0, 0.99), "documented")
    assert "# tensor: written, dtype: written" in path.read_text()


@pytest.mark.parametrize(
    "api",
    [
        *("torch.load", "torch.jit.load", "torch.hub.load", "torch.os.system", "torch.manual_seed", "torch.compile"),
        *("torch.set_num_threads", "torch.from_file", "tf.py_function", "tf.io.read_file", "tf.raw_ops.Abort"),
        *("tf.keras.layers.Lambda", "tf.experimental.numpy.experimental_enable_numpy_behavior", "paddle.enable_static"),
        *("paddle.save", "mindspore.ops.TensorDump", "mindspore.ops.AllReduce", "torch.Tensor.apply_"),
    ],
)
def test_a_name_that_may_do_harm_is_refused(api):
    assert "is not called" in safety.name_refusal(api)


def test_documentation_can_refuse_a_harmless_name():
    assert safety.refusal(doc_of(BUILT_IN)) == ""
    assert "belongs to os" in safety.refusal(doc_of(BUILT_IN, home="os"))
    assert '"file_path"' in safety.refusal(doc_of("blend(input, file_path)"))
    assert '"fn"' in safety.refusal(doc_of("blend(input, fn)"))
    assert "to take a tensor" in safety.refusal(doc_of("blend(level)"))


@pytest.mark.parametrize(
    ("api", "name", "key", "expected"),
    [
        ("torch.topk", "largest", "value", True),
        ("paddle.topk", "x", "dtypes", ("float32", "float64", "int32", "int64")),
        ("paddle.nn.functional.avg_pool2d", "data_format", "choices", ("NCHW", "NHWC")),
        ("mindspore.ops.avg_pool2d", "input_x", "rank", (4, 4)),
        ("mindspore.mint.cumsum", "dim", "kind", "axis"),
    ],
)
def test_official_pages(peers, api, name, key, expected):
    doc = from_page(api, (peers / "doc-pages" / f"{api}.html").read_text("utf-8"), "page")
    assert getattr(doc.parameter(name), key) == expected


def test_a_page_with_a_table_of_arguments():
    x, axis = from_page("tf.blend", TABLES, "page").parameters
    assert (x.dtypes, axis.value) == (("float16", "int32"), 0)


@pytest.fixture
def site(monkeypatch):
    """A documentation site on loopback, which notes each request."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append((self.path, time.monotonic()))
            if "slow" in self.path:
                released.wait(5)
                return
            pages = {"robots": "User-agent: *\nDisallow: /docs/0.1/", "blend": SPHINX, "moved": "<p>Redirecting</p>"}
            pages["/special.html"] = SPHINX.replace("torch.", "torch.special.") + SECOND_FUNCTION
            body = next((text for word, text in pages.items() if word in self.path), None)
            self.send_response(200 if body else 404)
            self.end_headers()
            self.wfile.write((body or "").encode())

        def log_message(self, *args):
            pass

    released, server = threading.Event(), http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    released.set()
    server.shutdown()
    server.server_close()


def test_pages_are_fetched_politely_and_once_for_each_version(site, tmp_path):
    crawler = Crawler(tmp_path, site.url, delay=0.05)
    for version in ("2.13.0", "2.13.0", "2.14.0"):
        assert crawler.doc("torch.blend", version).parameter("mode").choices == ("mean", "sum")
    paths, times = zip(*site.requests, strict=True)
    assert paths == ("/robots.txt", "/docs/2.13/generated/torch.blend.html", "/docs/2.14/generated/torch.blend.html")
    assert min(times[1] - times[0], times[2] - times[1]) >= 0.05


@pytest.mark.parametrize(
    ("api", "version", "cause"),
    [
        ("torch.blend", "0.1", "robots.txt does not allow"),
        ("torch.absent", "2.13", "answered 404"),
        ("torch.moved", "2.13", "holds no signature of torch.moved"),
        ("torch.slow", "2.13", "timed out"),
        ("torch.blend", "latest", "is not a version"),
    ],
)
def test_a_failed_fetch_names_its_cause_and_caches_nothing(site, tmp_path, api, version, cause):
    with pytest.raises(UsageError, match=cause):
        Crawler(tmp_path, site.url, timeout=0.3 if "slow" in api else 10, delay=0).doc(api, version)
    assert not list(tmp_path.iterdir())


def test_docs_and_draft_read_a_page_without_the_framework(site, tmp_path, capsys):
    online = ["torch.blend", "--online", "--base-url", site.url, "--release", "2.13.0", "--cache", str(tmp_path)]
    assert main(["docs", *online, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["signatures"][0][0]["rank"] == [2, 2]
    assert main(["draft", *online, "--no-probe"]) == 0
    assert "input: {tensor: float32, rank: [2, 2], source: documented}" in capsys.readouterr().out


def test_the_address_holds_the_release():
    url = page_url("mindspore.ops.topk", "2.10.0")
    assert url.endswith("/docs/en/r2.10.0/api_python/ops/mindspore.ops.topk.html")


def test_the_functions_of_torch_special_share_one_page(site, tmp_path):
    crawler = Crawler(tmp_path, site.url, delay=0)
    docs = [crawler.doc(f"torch.special.{name}", "2.13.0") for name in ("blend", "blend_all")]
    assert [each.parameter("input").rank for each in docs] == [(2, 2), (3, 3)]
    assert [path for path, _ in site.requests] == ["/robots.txt", "/docs/2.13/special.html"]
