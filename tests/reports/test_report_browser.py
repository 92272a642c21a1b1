"""report.html in headless Chromium, opened from disk. `chromium` and `chromedriver` must be on PATH."""

import os
import shutil

import pytest

from pytest_craft.engine.finding import Note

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

    def open(self, folder, fragment=""):
        self.driver.get((folder / "report.html").as_uri() + fragment)

    def one(self, selector):
        return next(each for each in self.driver.find_elements("css selector", selector) if each.is_displayed())

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility())"
        return self.driver.execute_script(f"{script}.map(e => e.textContent)", selector)

    def click(self, selector):
        self.one(selector).click()
        self.driver.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")

    def note_cost(self, step):
        """Prints the CPU time of the page's thread since the last step, for `-s` to show."""
        self.driver.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")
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
    page.click('nav a[href="#matrix"]')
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
    page.click(".details .entry:last-of-type")
    assert page.texts(".details h2") == ["defect (high) in fake.op77, fake 1.2.0"]
    assert page.texts(".list h3") == ["new · high · 1", "known · low · 700"]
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
    assert page.texts(".at-fault .under") == ["v700 float32 2"]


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
        page.click(f'nav a[href="#{tab}"]')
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
