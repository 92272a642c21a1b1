// The findings by severity, and the evidence for one.

const SEVERITIES = ["high", "medium", "low", "imprecise"];

function findingEntry(finding) {
  const what = [finding.verdict, finding.check !== "value" && finding.check, finding.symptom, finding.dtype];
  return el("a", { class: "entry", href: link("findings", finding.id) }, finding.known ? tag("known", "") : tag("new"),
    el("span", { class: "mono" }, finding.api), el("small", null, `${finding.side} · ${what.filter(Boolean).join(" · ")}`));
}

function valuesTable({ names, rows, remark }, side) {
  const cells = rows.map(([index, wrong, ...values]) => [
    el("td", { class: "soft" }, index),
    ...values.map((value, column) => el("td", { class: wrong && names[column] === side && "failed" }, value)),
  ]);
  return [table(["element", ...names], cells, "mono"), el("p", { class: "soft" }, remark)];
}

function scriptBlock(finding) {
  if (!finding.script) return el("p", { class: "soft" }, `${finding.repro} is not in this page: it is large, or was not beside report.json.`);
  const code = el("pre", { class: "script" }, finding.script);
  const copy = ({ target }) => {
    getSelection().selectAllChildren(code);
    target.textContent = document.execCommand("copy") ? "Copied" : "Selected";
  };
  const save = () => {
    const href = URL.createObjectURL(new Blob([finding.script], { type: "text/x-python" }));
    el("a", { href, download: `${finding.id}.py` }).click();
  };
  return [el("p", { class: "row" }, el("code", null, finding.repro), el("button", { click: copy }, "Copy"), el("button", { click: save }, "Save")), code];
}

function findingDetails(finding) {
  return [
    el("h2", null, finding.headline),
    el("p", { class: "row" }, finding.known ? tag("known", "") : tag("new"), tag(finding.severity), el("code", { class: "soft" }, finding.id)),
    finding.reason && el("p", null, finding.reason),
    finding.remarks.map((remark) => el("p", { class: "soft" }, remark)),
    section("Input", finding.inputs && el("pre", { class: "wrap" }, finding.inputs)),
    section(`Expected and actual ${finding.output}`, finding.values && valuesTable(finding.values, finding.side)),
    section("Error against input", finding.curve && errorPlot(finding.curve)),
    section("Model graph", finding.graph && graphFigure(finding.graph)),
    section("Script", scriptBlock(finding)),
    section("Met in", finding.items.map((id) => el("p", null, el("a", { class: "mono", href: link("matrix", id) }, id)))),
  ];
}

function findingsView() {
  if (!DATA.findings.length) return { node: el("div", { class: "card" }, empty("No findings.")) };
  const entries = new Map(DATA.findings.map((finding) => [finding, findingEntry(finding)]));
  const groups = [false, true].flatMap((known) => SEVERITIES.map((severity) => {
    const members = DATA.findings.filter((each) => each.known === known && each.severity === severity);
    const heading = el("h3");
    const node = el("section", null, heading, members.map((each) => entries.get(each)));
    return { members, heading, node, title: `${known ? "known" : "new"} · ${severity}` };
  }));
  const pane = el("div", { class: "card scroll list" }, groups.map((group) => group.node));
  const details = el("div", { class: "card details" });
  const texts = new Map(DATA.findings.map((each) =>
    [each, [each.id, each.headline, each.reason, each.dtype, each.symptom, ...each.remarks, ...each.items].join(" ").toLowerCase()]));
  const menu = (key) => distinct(DATA.findings.map((each) => each[key]));
  const menus = { status: ["new", "known"], severity: SEVERITIES, target: menu("side"), verdict: menu("verdict"), check: menu("check") };
  let [visible, current] = [[], null];
  function show(finding) {
    current = finding;
    details.replaceChildren(el("div", null, finding ? findingDetails(finding) : empty("No finding matches.")));
    markCurrent(pane, entries.get(finding));
  }
  const bar = filters("Search findings", menus, (matches, chosen) => {
    for (const [each, entry] of entries) {
      const own = { ...each, status: each.known ? "known" : "new", target: each.side };
      entry.hidden = !(matches(texts.get(each)) && Object.entries(chosen).every(([name, value]) => !value || own[name] === value));
    }
    visible = groups.flatMap(({ members, heading, node, title }) => {
      const shown = members.filter((each) => !entries.get(each).hidden);
      [heading.textContent, node.hidden] = [`${title} · ${count(shown.length)}`, !shown.length];
      return shown;
    });
    if (!visible.includes(current)) show(visible[0]);
    return `${count(visible.length)} of ${count(entries.size)} findings`;
  });
  function select(id) {
    show(FINDINGS.get(id) ?? current);
    if (current) reveal(pane, entries.get(current));
  }
  return { node: el("div", null, bar, el("div", { class: "split" }, pane, details)), select };
}
