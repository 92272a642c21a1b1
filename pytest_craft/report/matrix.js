// The operator-by-pair matrix, and the details of one item.

const OUTCOMES = {
  failed: ["fail", "A new finding."],
  error: ["error", "A fault of a mapping or of the tool."],
  xfailed: ["known", "Only known findings."],
  skipped: ["skip", "Nothing was compared."],
  missing: ["none", "The item was to run, and gave no result."],
  passed: ["pass", "Every case that was compared agrees."],
};

function itemDetails(item) {
  const counts = [["Cases", item.cases], ["Valid for the source", item.valid], ["Compared", item.compared]];
  const findings = item.findings.map((id) => FINDINGS.get(id));
  const notes = item.notes.map(([verdict, target, cases, dtypes, detail]) =>
    el("p", null, tag(verdict, ""), ` ${target}: ${count(cases)} case${cases === 1 ? "" : "s"} ${dtypes}`, el("br"),
      el("small", { class: "soft" }, DATA.texts[detail])));
  return [
    el("h2", { class: "mono" }, item.id),
    el("p", null, tag(OUTCOMES[item.outcome][0], item.outcome), " ", OUTCOMES[item.outcome][1]),
    DATA.texts[item.message] && el("pre", { class: "wrap" }, DATA.texts[item.message]),
    table(null, counts.map(([name, number]) => [name, count(number)])),
    section("Findings", findings.map(findingEntry)),
    section("Listed", notes),
    section("No longer reproduces", item.stale.map((line) => el("p", null, line))),
  ];
}

function matrixView() {
  const pairs = distinct(DATA.items.map((item) => item.pair));
  const byName = new Map();
  for (const item of DATA.items) byName.set(item.name, (byName.get(item.name) ?? new Map()).set(item.pair, item));
  const cells = new Map();
  const cell = (item) => {
    if (item) cells.set(item, el("a", { class: item.outcome, href: link("matrix", item.id) }, OUTCOMES[item.outcome][0]));
    return el("td", null, cells.get(item));
  };
  const rows = [...byName].map(([name, items]) => {
    const [family, operator] = [name.split("::", 1)[0], name.split("::").slice(1).join("::")];
    const node = el("tr", null, el("th", { scope: "row", title: name }, el("span", { class: "soft" }, `${family} `), operator),
      pairs.map((pair) => cell(items.get(pair))));
    const apis = [...items.values()].flatMap((item) => item.findings.map((id) => FINDINGS.get(id).api));
    return { node, family, items: [...items.values()], text: [name, ...apis].join(" ").toLowerCase() };
  });
  const head = el("tr", null, ["Operator", ...pairs].map((name) => el("th", { scope: "col" }, name)));
  const pane = el("div", { class: "card scroll" }, el("table", { class: "matrix" }, el("thead", null, head), el("tbody", null, rows.map((row) => row.node))));
  const details = el("div", { class: "card details" });
  const present = Object.keys(OUTCOMES).filter((outcome) => DATA.items.some((item) => item.outcome === outcome));
  const menus = { outcome: present.map((each) => OUTCOMES[each][0]), pair: pairs, family: distinct(rows.map((row) => row.family)) };
  const bar = filters("Search operators", menus, (matches, chosen) => {
    const fits = (item) => [item.pair, ""].includes(chosen.pair) && [OUTCOMES[item.outcome][0], ""].includes(chosen.outcome);
    for (const row of rows) {
      row.node.hidden = !(matches(row.text) && [row.family, ""].includes(chosen.family) && row.items.some(fits));
      if (!row.node.hidden) for (const item of row.items) cells.get(item).classList.toggle("faded", !fits(item));
    }
    return `${count(rows.filter((row) => !row.node.hidden).length)} of ${count(rows.length)} operators`;
  });
  const legend = [el("h2", null, "Choose a cell"), el("p", { class: "soft" }, "A column is source:target. Inputs are those that the source accepts."),
    table(null, present.map((outcome) => [tag(OUTCOMES[outcome][0], outcome), OUTCOMES[outcome][1]]))];
  function select(id) {
    const item = ITEMS.get(id);
    details.replaceChildren(el("div", null, item ? itemDetails(item) : legend));
    markCurrent(pane, cells.get(item));
    if (item) reveal(pane, cells.get(item));
  }
  return { node: el("div", null, bar, el("div", { class: "split wide" }, pane, details)), select };
}
