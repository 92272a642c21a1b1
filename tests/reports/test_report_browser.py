"""report.html in headless Chromium, opened from disk. `chromium` and `chromedriver` must be on PATH."""

import os
import re
import shutil
import zipfile
from pathlib import Path

import pytest

from pytest_craft.cli import main
from pytest_craft.engine.finding import Note
from pytest_craft.report.text import describe

pytestmark = pytest.mark.browser

HOSTILE = '</template></script><img src=x onerror="document.title=1"><svg onload=alert(1)>&amp; $data ${1}'
FLAGS = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"


@pytest.fixture(scope="module")
def chromium():
    from selenium import webdriver

    paths = [shutil.which(name) for name in ("chromium", "chromedriver")]
    assert all(paths), "install Debian's chromium and chromium-driver"
    options = webdriver.ChromeOptions()
    options.binary_location = paths[0]
    for flag in [*FLAGS.split(), "disable-sync", "window-size=1400,1000", *["no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(paths[1])) as driver:
        yield driver


class Page:
    def __init__(self, driver):
        self.driver, self.spent = driver, 0
        driver.execute_cdp_cmd("Performance.enable", {"timeDomain": "threadTicks"})

    def open(self, folder, fragment="", width=1280):
        size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        self.driver.get("about:blank")
        self.driver.get((folder / "report.html").as_uri() + fragment)
        self.settle()

    def settle(self):
        frames = "requestAnimationFrame(() => requestAnimationFrame(() => requestAnimationFrame(arguments[0])))"
        self.driver.execute_async_script(frames)

    @property
    def address(self):
        return self.driver.execute_script("return location.hash")

    @property
    def state(self):
        """All that a link should bring back."""
        script = "return [...document.querySelectorAll('input, select')].filter(e => e.checkVisibility())"
        controls = self.driver.execute_script(f"{script}.map(e => e.value)")
        return controls, self.texts("[aria-current], .details, .shown")

    def press(self, key, times=1):
        from selenium.webdriver import ActionChains, Keys

        ActionChains(self.driver).send_keys(getattr(Keys, key) * times).perform()
        self.settle()
        return self.driver.switch_to.active_element

    def is_in_view(self, selector):
        script = "const box = arguments[0].getBoundingClientRect(); return box.top >= 0 && box.bottom <= innerHeight"
        return self.driver.execute_script(script, self.one(selector))

    def one(self, selector):
        return next(each for each in self.driver.find_elements("css selector", selector) if each.is_displayed())

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility())"
        return self.driver.execute_script(f"{script}.map(e => e.textContent)", selector)

    def click(self, selector):
        self.one(selector).click()
        self.settle()

    def note_cost(self, step):
        """Prints the CPU time of the page's thread since the last step, for `-s` to show."""
        self.settle()
        metrics = self.driver.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
        before, self.spent = self.spent, next(each["value"] for each in metrics if each["name"] == "TaskDuration")
        print(f"{step}: {self.spent - before:.2f} CPU-s")

    def choose(self, menu, option):
        self.one(f"select[name={menu}]").find_element("css selector", f'option[value="{option}"]').click()


@pytest.fixture
def page(chromium):
    """A script error, or a fetch that the page's policy had to stop, fails the test."""
    yield Page(chromium)
    assert chromium.get_log("browser") == []
    assert chromium.execute_script("return performance.getEntriesByType('resource').length") == 0


def graph(count, fault, scope="block"):
    common = {"operator": "relu", "scope": scope, "dtype": "float32", "shape": [2], "units": 1, "gap": 1e-7}
    nodes = [common | {"id": f"v{n}", "inputs": [f"v{m}" for m in (n - 1, n - 3) if m >= 0]} for n in range(count)]
    return {"nodes": nodes, "faults": [f"v{fault}"]}


def test_a_backends_coverage_is_filtered_and_leads_to_its_findings(page, saved, item, finding):
    wrong = item("negate", finding(backend=True, kernels=[HOSTILE]), coverage={"bad": {"float32": "wrong"}})
    right = item("abs", coverage={"bad": {"float32": "right", "int32": "unsupported"}})
    page.open(saved("out", wrong, right), "#backends")
    assert page.texts(".coverage a") == ["right", "unsupported", "wrong"]
    page.choose("state", "wrong")
    assert page.texts(".coverage tbody th") == ["negate"]
    assert page.texts("summary") == [f"{HOSTILE}: 1 finding"]
    page.click("summary")
    page.click("details .entry")
    assert page.texts(".details h2") == ["defect (high) in fake.negate, backend bad on fake 1.2.0"]


def test_a_full_size_matrix_is_searched_and_filtered(page, saved, item, finding):
    pairs = [
        (source, target) for source in ("a", "b", "c", "bad") for target in ("a", "b", "c", "bad") if source != target
    ]
    notes = [[Note("unsupported", "bad", f"{n}: no kernel " * 20, ["float16"], 2)] * 2 for n in range(559)]
    results = [item(f"op{n}", source=a, target=b, notes=notes[n]) for n in range(559) for a, b in pairs]
    for n in range(350):
        known = [finding(f"op{n}", tail=tail, known=True, severity="low", script="pass\n" * 500) for tail in "ab"]
        results.append(item(f"op{n}", *known, *[finding(f"op{n}")] * (n == 77), source="a"))
    page.open(saved("out", *results))
    page.note_cost("open")
    page.click("nav [data-tab=matrix]")
    page.note_cost("matrix")
    assert len(page.texts(".matrix a")) == 6708
    page.one("input").send_keys("OP55")
    assert page.texts(".matrix tbody th") == ["toy op55", *(f"toy op55{n}" for n in range(9))]
    page.one("input").send_keys("\b" * 4)
    page.note_cost("eight keys")
    page.choose("outcome", "fail")
    assert page.texts(".shown") == ["1 of 559 operators"]
    page.click(".matrix a.failed")
    assert page.texts(".details h2") == ["craft::toy::op77[a-bad]"]
    page.click(".details .entry:first-of-type")
    assert page.texts(".details h2") == ["defect (high) in fake.op77, fake 1.2.0"]
    assert page.texts(".list h3") == ["new · 1 · worst first", "known · 700 · worst first"]
    page.choose("status", "known")
    page.one("input").send_keys("op349")
    assert page.texts(".shown") == ["2 of 701 findings"]
    assert page.texts(".details h2") == ["defect (low) in fake.op349, fake 1.2.0"]


def test_a_finding_shows_its_input_values_plot_graph_and_script(page, saved, item, finding):
    curve = {"input": "x", "x": [5, 50, 500, 5000], "failing": 2, "eps": 1e-7, "wrong": {"good": [], "bad": [2, 3]}}
    curve["errors"] = {"good": [0, 1e-8, 0, None], "bad": [0, 0, 2, "inf"]}
    found = finding(tail="b", curve=curve, graph=graph(900, 700))
    page.open(saved("out", item("negate", finding(), found)), f"#findings/{found.id}")
    assert page.texts(".details pre") == ["x = float32 [1, 500]", found.script]
    assert page.texts(".details tbody tr:last-child td") == ["[1]", "-500", "-500", "500"]
    assert page.texts(".details td.failed") == ["500"]
    heights = [
        float(each.get_attribute("cy")) for each in page.driver.find_elements("css selector", ".series-1 circle")
    ]
    assert heights[0] == heights[1] > heights[2] > heights[3]
    assert page.texts("circle.marked") == ["bad: 2 at 500", "bad: not finite at 5,000"]
    page.click(".graph")
    pane, node = page.one(".graph").rect, page.one(".at-fault").rect
    assert pane["y"] < node["y"] < pane["y"] + pane["height"]
    assert page.texts(".at-fault text") == ["v700 relu", "float32 2"]


def test_text_stays_text_in_every_tab(page, saved, item, finding):
    found = finding(detail=HOSTILE, reason=HOSTILE, script=HOSTILE, apis={"bad": HOSTILE}, graph=graph(3, 1, HOSTILE))
    campaign = {"method": HOSTILE, "attempted": 9, "valid": 8, "curves": {HOSTILE: [[1, 2], [5, 3]], "none": []}}
    repair = {"operator": HOSTILE, "target": "bad", "by": "llm", "accepted": False, "proposal": HOSTILE}
    results = [
        item("a", found, message=HOSTILE, notes=[Note("invalid", "bad", HOSTILE)], stale=[HOSTILE], repairs=[repair]),
        item("m", family="model", graph=graph(4, 2, HOSTILE), details={HOSTILE: [{HOSTILE: HOSTILE}]}, lines=[HOSTILE]),
        item("flow", family="fuzz", campaigns=[campaign], files={"javascript:alert(1)": ""}),
    ]
    page.open(saved("out", *results))
    for tab in ("findings", "matrix", "models", "campaigns", "repairs", "run"):
        page.click(f"nav [data-tab={tab}]")
        if tab == "matrix":
            page.click(".matrix a.failed")
        if tab == "campaigns":
            assert page.texts(".plots b") == [HOSTILE]
            assert len(page.one("polyline").get_attribute("points").split()) == 2
            assert page.one("a[href*=alert]").get_attribute("href").startswith("file:")
        assert HOSTILE in page.one("main").text
    assert page.driver.find_elements("css selector", "img, [onload], [onerror]") == []
    assert page.driver.title == "pytest-craft: failed"


def test_an_incomplete_report_says_so(page, saved, item):
    page.open(saved("out", item(), planned=[item().id, item("lost").id], finished=False))
    assert page.texts("header .tag") == ["incomplete"]
    assert page.texts(".gap")[0] == "Incomplete: the run did not finish"
    assert page.texts(".matrix a") == ["none", "pass"]


@pytest.fixture
def several(saved, item, finding):
    """The findings of `c`, `b` and `a`, from the worst to the least."""
    results = []
    for name, got in [("a", -500.01), ("b", -450.0), ("c", 500.0)]:
        found = finding(name, values={"reference": [-1.0, -500.0], "bad": [-1.0, got]}, known=name == "a")
        results.append(item(name, found))
    backend = item("d", coverage={"bad": {"float32": "right"}})
    models = [item(name, family="model", graph=graph(3, 1)) for name in ("one", "two")]
    return saved("out", *results, backend, *models)


def test_the_address_names_what_is_shown_after_every_step_and_back_retraces_them(page, several):
    steps = [
        lambda: page.click(".list .entry:nth-of-type(2)"),
        lambda: page.one("input").send_keys("fake.c"),
        lambda: page.click("nav [data-tab=matrix]"),
        lambda: page.click(".matrix a.failed"),
        lambda: page.choose("outcome", "known"),
        lambda: page.click(".matrix a"),
        lambda: page.click(".details .entry"),
        lambda: page.choose("status", "new"),
        lambda: page.click("nav [data-tab=models]"),
        lambda: page.one("input").send_keys("two"),
        lambda: page.click("nav [data-tab=backends]"),
        lambda: page.choose("state", "wrong"),
        lambda: page.click("nav [data-tab=findings]"),
        lambda: page.one("input").send_keys("&+?/ %"),
    ]
    page.open(several)
    seen = [(page.address, page.state)]
    for step in steps:
        step()
        seen.append((page.address, page.state))
    assert [address for address, _ in seen[:3]] == [
        "#findings/c-bad-aaaaaa",
        "#findings/b-bad-aaaaaa",
        "#findings/c-bad-aaaaaa?q=fake.c",
    ]
    assert seen[-2][0] == "#findings/c-bad-aaaaaa?status=new"
    for earlier in reversed(seen[:-1]):
        page.driver.back()
        page.settle()
        assert (page.address, page.state) == earlier
    for address, state in seen:
        page.open(several, address)
        assert (page.address, page.state) == (address, state)


@pytest.mark.parametrize(
    ("address", "said"),
    [
        ("#findings/gone-1", "This report has no finding “gone-1”."),
        ("#matrix/gone%5B", "This report has no item “gone[”."),
        ("#models/%E0", "This report has no model"),
        ("#campaigns", "this report has no tab “campaigns”"),
        ("#findings?target=jx", "this report has no match for the filter “target=jx”"),
        ("#findings/a-bad-aaaaaa?status=new", "no match for the filter “status=new”"),
    ],
)
def test_a_link_to_what_is_absent_says_so(page, several, address, said):
    page.open(several, address)
    (alert,) = page.texts("[role=alert]")
    assert said in alert
    if said.startswith("This"):
        assert page.texts("main [aria-current], .details h2") == []


def test_rows_are_ranked_and_show_the_size_of_their_error(page, several):
    page.open(several)
    assert page.texts(".list .mono") == ["fake.c", "fake.b", "fake.a"]
    assert page.texts(".list .size") == [
        "gives 500, not -500",
        "gives -450, not -500: off by 10%",
        "off by 2.0e-05 of the value",
    ]


def test_a_findings_text_and_script_are_copied(page, saved, item, finding):
    from selenium.webdriver import Keys

    found = finding()
    page.open(saved("out", item("negate", found)))
    page.driver.execute_script("document.body.append(document.createElement('textarea'))")
    for button, text in [(":first-child", describe(found)), (":nth-child(2)", found.script)]:
        page.click(f".actions {button}")
        assert page.texts(f".actions {button}") == ["Copied"]
        page.one("textarea").clear()
        page.one("textarea").send_keys(Keys.CONTROL, "v")
        assert page.one("textarea").get_attribute("value") == text


def judged(count, **reasons):
    return {"judged": count, "unjudged": sum(reasons.values()), "reasons": reasons}


def test_an_item_shows_what_was_judged(page, saved, item):
    notes = [Note("convention", "bad", "Ties go to the last."), Note("imprecise", "bad", "off by 1e-5")]
    most = item("a", cases=398, compared=398, notes=notes)
    most.judged = {"value": judged(398), "gradient": judged(60, extreme=38)}
    few = item("fftn", cases=196, compared=48, judged={"value": judged(48, unsupported=148)})
    no_gradient = item("g", judged={"value": judged(100), "gradient": judged(0, unsupported=20)})
    page.open(saved("out", most, few, no_gradient, item("old", cases=196, compared=48)))
    assert page.texts(".matrix a") == ["pass", "part", "part", "part"]
    assert page.texts(".tile")[-2:] == ["546of 694 values judged", "60of 118 gradients judged"]
    page.click(".matrix a.passed")
    assert page.texts(".judged td") == ["values", "398 of 398", "", "gradients", "60 of 98", "38: extreme"]
    shown = page.one(".details").text
    assert "agrees" not in shown
    assert "convention A difference that the framework documents" in shown
    assert "imprecise Further off than rounding explains" in shown
    page.click(".matrix tr:last-child a")
    assert "does not say how many of those were judged" in page.one(".details").text


def test_a_search_knows_every_name_of_a_framework(page, saved, item, finding):
    results = []
    for side in ("pt@compile", "tf"):
        found = finding(side[:2], side=side, kind=side, apis={side: "api"}, blamed=[], verdict="disagree")
        found.values = {"reference": [-1.0, -500.0], side: [-1.0, 500.0]}
        results.append(item(side[:2], found, source="pd", target=side))
    folder = saved("out", *results)
    for word, name in [("PyTorch", "pt"), ("torch", "pt"), ("tensorflow", "tf")]:
        page.open(folder, f"#findings?q={word}")
        assert (page.texts(".shown"), page.address) == (["1 of 2 findings"], f"#findings/{name}-bad-aaaaaa?q={word}")
        assert re.search(rf"{name}\S* differs at \[1\]\.", page.one(".details").text)
        page.open(folder, f"#matrix?q={word}")
        assert page.texts(".matrix tbody th") == [f"toy {name}"]


#: Whatever is wider than the screen or than its frame, and the numbers that are broken over lines.
MISFITS = r"""
const misfits = document.documentElement.scrollWidth > innerWidth ? ["the page"] : [];
for (const frame of document.querySelectorAll(".frame, .card:not(.scroll)")) {
  if (frame.scrollWidth > frame.clientWidth + 1) misfits.push(frame.textContent.slice(0, 80));
}
const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
while (walker.nextNode()) {
  for (const number of walker.currentNode.data.matchAll(/(?<![\w-])-?\d[\d.,]*\d(e[-+]?\d+)?(?![\w-])/g)) {
    const range = new Range();
    range.setStart(walker.currentNode, number.index);
    range.setEnd(walker.currentNode, number.index + number[0].length);
    if (new Set([...range.getClientRects()].map((box) => Math.round(box.top))).size > 1) misfits.push(number[0]);
  }
}
return misfits;
"""


def misfits_in_every_tab(page):
    misfits = []
    for tab in page.driver.find_elements("css selector", "nav a"):
        tab.click()
        if page.texts(".matrix:not(.coverage) a"):
            page.click(".matrix a")
        page.driver.execute_script("for (const each of document.querySelectorAll('details')) each.open = true")
        for _ in range(3):
            page.settle()
        misfits += page.driver.execute_script(MISFITS)
    return misfits


@pytest.mark.parametrize("width", [390, 1280])
def test_nothing_runs_off_the_screen_and_no_number_is_broken(page, saved, item, finding, width):
    long = [-1.2345678901234567e-300, -500.00000000000006]
    found = finding(values=dict.fromkeys(("reference", "good"), long) | {"bad": [long[0], 5.000000000000001e300]})
    record = {f"a_long_column_{number}": 123456.789 for number in range(8)}
    campaign = {"method": "guided", "attempted": 9, "valid": 8, "curves": {}, "correlations": [record]}
    repair = {"operator": "a", "target": "bad", "by": "llm", "accepted": True, "proposal": "fake.negate(x)" * 9}
    results = [
        item("a", found, repairs=[repair], judged={"value": judged(123456, **{"a long reason " * 9: 654321})}),
        item("m", family="model", graph=graph(4, 2), details={"model": {"bridged": [record]}}),
        item("guided", family="fuzz", campaigns=[campaign], coverage={"bad": {"float32": "right"}}),
    ]
    results[0].versions["bad"] |= record
    page.open(saved("out", *results), width=width)
    assert misfits_in_every_tab(page) == []


@pytest.fixture
def many(saved, item, finding):
    return saved("out", *(item(f"op{number:03}", finding(f"op{number:03}")) for number in range(250)))


def test_on_a_phone_what_is_tapped_comes_into_view_and_leads_back(page, many):
    page.open(many, width=390)
    for tab, row in [("findings", ".list .entry:nth-of-type(40)"), ("matrix", ".matrix tr:nth-child(40) a")]:
        page.click(f"nav [data-tab={tab}]")
        page.click(row)
        assert "op039" in page.one(".details h2").text
        assert page.is_in_view(".details h2")
        page.click(".back")
        assert page.is_in_view(row)
    page.open(many, "#findings/op200-bad-aaaaaa", width=390)
    assert page.is_in_view(".details h2")


def test_by_keyboard_a_list_is_one_stop_and_the_script_is_near(page, many):
    page.open(many)
    stops = [page.press("TAB").get_attribute("class") for _ in range(14)]
    assert stops.count("entry") == 1
    assert stops[-1] == "script"
    page.open(many)
    page.press("TAB", stops.index("entry") + 1)
    page.press("ARROW_DOWN", 2)
    page.press("ENTER")
    assert page.address == "#findings/op002-bad-aaaaaa"
    assert page.press("TAB", 2).text == "Copy script"
    page.open(many, "#matrix")
    page.press("TAB", 8)
    page.press("END")
    page.press("ARROW_UP")
    page.press("ENTER")
    assert page.texts(".details h2") == ["craft::toy::op248[good-bad]"]


NET = """
import torch

class Scale(torch.nn.Module):
    def forward(self, x):
        return x * 100

def build():
    return torch.nn.Sequential(torch.nn.ReLU(), Scale(), torch.nn.LogSoftmax(-1)), (torch.tensor([[0.0, 2.0]]),)
"""


@pytest.mark.frameworks
@pytest.mark.parametrize("method", ["guided", "flow"])
def test_every_measurement_of_a_real_campaign_is_explained(page, pytester, method):
    pytester.runpytest("--craft-pair=pt:pd", f"--craft-fuzz={method}", "--craft-rounds=4", "--craft-report=out")
    page.open(pytester.path / "out", width=390)
    assert misfits_in_every_tab(page) == []
    page.click("nav [data-tab=campaigns]")
    keys = "details > .frame > table > tbody > tr > .term"
    assert len(page.texts(f"{keys} small")) > 12
    assert page.texts(f"{keys}:not(:has(small))") == []
    assert len(page.texts(".plots figcaption:not(:empty)")) == len(page.texts(".plots figure")) > 3


@pytest.mark.frameworks
def test_a_node_of_a_real_model_has_one_name(page, pytester):
    pytester.makepyfile(net=NET)
    pytester.runpytest("--craft-pair=pt:pd", "--craft-model=net:build", "--craft-report=out")
    page.open(pytester.path / "out", width=390)
    assert misfits_in_every_tab(page) == []
    page.click("nav [data-tab=models]")
    shown = page.one(".details").text
    assert "v2 (log_softmax in module 2)" in shown
    assert "v2 log_softmax" in page.texts(".graph text")
    assert not re.search(r"node \d", shown)
    page.click(".details .entry")
    assert "met at v2 (log_softmax in module 2)" in page.one(".details").text


def test_a_report_of_the_first_release_opens(page, tmp_path):
    with zipfile.ZipFile(Path(__file__).parents[1] / "released" / "0.1.0.zip") as archive:
        archive.extractall(tmp_path)
    main(["report", str(tmp_path / "report"), "-o", str(tmp_path / "again")])
    page.open(tmp_path / "again", "#findings/twice-pd-aa72bf", width=390)
    assert "twice-pd-aa72bf" in page.one(".details").text
    assert misfits_in_every_tab(page) == []
