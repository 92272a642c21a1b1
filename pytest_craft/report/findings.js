// The findings, with those first that a user would suffer most from, and the evidence for one.

const SEVERITIES = ["high", "medium", "low", "imprecise"];
const statusOf = (finding) => (finding.known ? "known" : "new");
const statusTag = (finding) => tag(statusOf(finding), finding.known ? "" : "new");

function findingEntry(finding, tags = [tag(finding.severity), statusTag(finding)]) {
  const what = [finding.side, finding.verdict, finding.check !== "value" && finding.check.replace("_", " "), finding.dtype];
  return el("a", { class: "entry", href: link("findings", finding.id) }, tags, el("span", { class: "mono" }, finding.api),
    el("small", null, what.filter(Boolean).join(" · ")), el("small", { class: "size" }, finding.size));
}

function findingList(ids, inOrder = false) {
  const findings = ids.map((id) => FINDINGS.get(id));
  if (!inOrder) findings.sort((a, b) => a.known - b.known || a.rank - b.rank);
  return findings.length > 0 && oneTabStop(el("div", null, findings.map((each) => findingEntry(each))));
}

function valuesTable({ names, rows, remark }, side) {
  const cells = rows.map(([index, wrong, ...values]) => [
    el("td", { class: "soft" }, index),
    ...values.map((value, column) => el("td", { class: wrong && names[column] === side && "failed" }, value)),
  ]);
  return [table(["element", ...names], cells, "mono numbers"), el("p", { class: "soft" }, remark)];
}

function saveButton(finding) {
  function save() {
    const href = URL.createObjectURL(new Blob([finding.script], { type: "text/x-python" }));
    el("a", { href, download: `${finding.id}.py` }).click();
  }
  return el("button", { click: save }, "Save script");
}

function scriptBlock(finding) {
  if (!finding.script) return el("p", { class: "soft" }, `${finding.repro} is not in this page: it is large, or was not beside report.json.`);
  return [el("p", null, el("code", null, finding.repro)), el("pre", { class: "script", tabindex: 0 }, finding.script)];
}

function findingDetails(finding) {
  const items = finding.items.map((id) => el("p", null, el("a", { class: "mono", href: link("matrix", id) }, id)));
  return [
    el("h2", null, finding.headline),
    el("p", { class: "row" }, statusTag(finding), el("code", { class: "soft" }, finding.id)),
    el("p", { class: "row actions" }, copyButton("Copy text", finding.text), finding.script && [copyButton("Copy script", finding.script), saveButton(finding)]),
    finding.reason && el("p", null, finding.reason),
    finding.remarks.map((remark) => el("p", { class: "soft" }, remark)),
    section("Input", finding.inputs && el("pre", { class: "wrap" }, finding.inputs)),
    section(`Expected and actual ${finding.output}`, finding.values && valuesTable(finding.values, finding.side)),
    section("Error against input", finding.curve && errorPlot(finding.curve)),
    section("Model graph", finding.graph && graphFigure(finding.graph)),
    section("Script", scriptBlock(finding)),
    section("Verdict", explained("verdict", finding.verdict), explained("severity", finding.severity, finding.severity),
      finding.command && el("p", { class: "soft" }, "To draft a report for the framework's maintainers: ", el("code", null, finding.command))),
    section("Met in", oneTabStop(el("div", null, items))),
  ];
}

function findingsView() {
  const links = new Map(DATA.findings.map((each) => [each.id, findingEntry(each, tag(each.severity))]));
  const groups = ["new", "known"].map((status) => {
    const [members, heading] = [DATA.findings.filter((each) => statusOf(each) === status), el("h3")];
    return { status, members, heading, node: el("section", null, heading, members.map((each) => links.get(each.id))) };
  });
  const texts = new Map(DATA.findings.map((each) =>
    [each, [each.id, namesOf(each.side), each.text, each.reason, each.dtype, each.symptom, each.check, ...each.items].join(" ").toLowerCase()]));
  const menu = (key) => distinct(DATA.findings.map((each) => each[key]));
  const menus = { status: ["new", "known"], severity: SEVERITIES, target: menu("side"), verdict: menu("verdict"), check: menu("check") };
  function filter(matches, chosen) {
    const ids = [];
    for (const { status, members, heading, node } of groups) {
      const before = ids.length;
      for (const each of members) {
        const own = { ...each, status, target: each.side };
        const isShown = matches(texts.get(each)) && Object.keys(menus).every((name) => !chosen[name] || own[name] === chosen[name]);
        links.get(each.id).hidden = !isShown;
        if (isShown) ids.push(each.id);
      }
      [heading.textContent, node.hidden] = [`${status} · ${count(ids.length - before)} · worst first`, ids.length === before];
    }
    return { ids, words: `${count(ids.length)} of ${count(links.size)} findings` };
  }
  const pane = el("div", { class: "card scroll list" }, groups.map((group) => group.node));
  const placeholder = links.size ? null : () => empty("No findings.");
  const details = (id) => findingDetails(FINDINGS.get(id));
  return splitView({ noun: "finding", bar: filterBar("Search findings", menus), pane, links, filter, details, placeholder });
}
