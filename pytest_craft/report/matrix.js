// The operator-by-pair matrix, and the details of one item.

const OUTCOMES = {
  failed: ["fail", "A new finding."],
  error: ["error", "A fault of a mapping or of the tool."],
  xfailed: ["known", "Only known findings."],
  skipped: ["skip", "Nothing was judged."],
  missing: ["none", "The item was to run, and gave no result."],
  partial: ["part", "It passes, but the values or the gradients of under half of its cases were judged."],
  passed: ["pass", "Nothing that was judged fails it."],
};
const outcomeTag = (item) => tag(OUTCOMES[item.state][0], item.state);

function judgedTable(item) {
  const why = (reasons) => reasons.map(([reason, cases]) => el("div", null, `${count(cases)}: ${DATA.texts[reason]}`));
  const rows = item.judged.map(([noun, judged, all, reasons]) =>
    [noun, el("td", { class: "number" }, `${count(judged)} of ${count(all)}`), why(reasons)]);
  const counts = `Of ${count(item.cases)} tried, the source accepted ${count(item.valid)}, and both sides gave a result for ${count(item.compared)}.`;
  const isOld = item.compared > 0 && !rows.length;
  return [table(["Check", "Cases judged", "Not judged"], rows, "judged"),
    el("p", { class: "soft" }, counts, isOld && " This report does not say how many of those were judged.")];
}

function listedNotes(item) {
  const note = ([, target, cases, dtypes, detail]) =>
    el("p", null, `${target}: ${count(cases)} case${cases === 1 ? "" : "s"} ${dtypes}`, el("br"), el("small", { class: "soft" }, DATA.texts[detail]));
  return distinct(item.notes.map(([verdict]) => verdict)).map((verdict) => el("div", { class: "notes" },
    explained("verdict", verdict) ?? el("p", null, tag(verdict, "")), item.notes.filter((each) => each[0] === verdict).map(note)));
}

function itemDetails(item) {
  return [
    el("h2", { class: "mono" }, item.id),
    el("p", null, outcomeTag(item), " ", OUTCOMES[item.state][1]),
    DATA.texts[item.message] && el("pre", { class: "wrap" }, DATA.texts[item.message]),
    section("What was judged", judgedTable(item)),
    section("Findings", findingList(item.findings)),
    section("Listed, and no failure", listedNotes(item)),
    section("No longer reproduces", item.stale.map((line) => el("p", null, line))),
  ];
}

function matrixView() {
  const pairs = distinct(DATA.items.map((item) => item.pair));
  const byName = new Map();
  for (const item of DATA.items) byName.set(item.name, (byName.get(item.name) ?? new Map()).set(item.pair, item));
  const links = new Map(DATA.items.map((item) => [item.id, el("a", { class: item.state, href: link("matrix", item.id) }, OUTCOMES[item.state][0])]));
  const rows = [...byName].map(([name, items]) => {
    const [family, operator] = [name.split("::", 1)[0], name.split("::").slice(1).join("::")];
    const node = el("tr", null, el("th", { scope: "row", title: name }, el("span", { class: "soft" }, `${family} `), operator),
      pairs.map((pair) => el("td", null, links.get(items.get(pair)?.id))));
    return { node, family, items: [...items.values()] };
  });
  const texts = new Map(DATA.items.map((item) =>
    [item, [item.id, pairText(item), ...item.findings.map((id) => FINDINGS.get(id).api)].join(" ").toLowerCase()]));
  const head = el("tr", null, ["Operator", ...pairs].map((name) => el("th", { scope: "col" }, name.replace(":", ":\u200b"))));
  const pane = el("div", { class: "card scroll" }, el("table", { class: "matrix" }, el("thead", null, head), el("tbody", null, rows.map((row) => row.node))));
  pane.firstChild.style.maxWidth = `${20 + 8 * pairs.length}rem`; // Or a lone column would stand far from its names.
  const present = Object.keys(OUTCOMES).filter((state) => DATA.items.some((item) => item.state === state));
  const menus = { outcome: present.map((each) => OUTCOMES[each][0]), pair: pairs, family: distinct(rows.map((row) => row.family)) };
  function filter(matches, chosen) {
    const fits = (item) => [item.pair, ""].includes(chosen.pair) && [OUTCOMES[item.state][0], ""].includes(chosen.outcome) && matches(texts.get(item));
    const ids = [];
    for (const row of rows) {
      row.node.hidden = !([row.family, ""].includes(chosen.family) && row.items.some(fits));
      if (row.node.hidden) continue;
      for (const item of row.items) {
        links.get(item.id).classList.toggle("faded", !fits(item));
        ids.push(item.id);
      }
    }
    return { ids, words: `${count(rows.filter((row) => !row.node.hidden).length)} of ${count(rows.length)} operators` };
  }
  const placeholder = () => [el("h2", null, "Choose a cell"), el("p", { class: "soft" }, "A column is source:target. Inputs are those that the source accepts."),
    table(null, present.map((state) => [tag(OUTCOMES[state][0], state), OUTCOMES[state][1]]))];
  const details = (id) => itemDetails(ITEMS.get(id));
  return splitView({ noun: "item", bar: filterBar("Search operators", menus), pane, links, filter, details, placeholder, kind: "wide" });
}
