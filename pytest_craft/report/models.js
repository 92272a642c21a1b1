// What only some runs have: models, campaigns and repairs.

function heading(item) {
  return el("p", { class: "row" }, el("a", { class: "mono", href: link("matrix", item.id) }, item.id), tag(OUTCOMES[item.outcome][0], item.outcome));
}

function fileLinks(item) {
  const href = (name) => `./${name.split("/").map(encodeURIComponent).join("/")}`;
  return section("Files beside this page", (item.files ?? []).map((name) => el("p", null, el("a", { class: "mono", href: href(name) }, name))));
}

// Both sides of a port, each trained by itself.
function trainingPlots({ curves, agreed, steps }) {
  const figure = ([title, sides]) => {
    const series = Object.entries(sides).map(([name, values]) => ({ name, points: values.map((value, step) => [step + 1, value]) }));
    const points = series.flatMap((each) => each.points);
    const [across, up] = [0, 1].map((axis) => linearAxis(points.map((point) => point[axis])));
    const rules = agreed < steps && points.some(([step]) => step > agreed) ? [{ x: agreed + 1 }] : [];
    return points.length > 0 && el("figure", null, el("b", null, title), plot({ title, xLabel: "step", across, up, series, rules }),
      el("figcaption", { class: "row" }, series.map((each, number) => el("b", { class: `series-${number}` }, `${number ? "╍" : "━"} ${each.name}`)),
        rules.length > 0 && "The upright line is the first step that was not seen to agree."));
  };
  return el("div", { class: "plots" }, Object.entries(curves).map(figure));
}

function modelDetails(item) {
  const { training, ...details } = item.details ?? {};
  return [
    heading(item),
    item.lines && el("pre", { class: "wrap" }, item.lines.join("\n").trim()),
    section("Findings", item.findings.map((id) => findingEntry(FINDINGS.get(id)))),
    section("Graph", item.graph && graphFigure(item.graph)),
    section("Difference along the model", item.graph && gapPlot(item.graph)),
    section("Training", training && trainingPlots(training)),
    Object.entries(details).map(([name, value]) => section(name, plain(value))),
    fileLinks(item),
  ];
}

function modelsView(items) {
  const entries = new Map(items.map((item) => [item, el("a", { class: "entry", href: link("models", item.id) },
    tag(OUTCOMES[item.outcome][0], item.outcome), el("span", { class: "mono" }, item.name), el("small", null, item.pair))]));
  const pane = el("div", { class: "card scroll list" }, [...entries.values()]);
  const details = el("div", { class: "card details" });
  const bar = filters("Search models", {}, (matches) => {
    for (const [item, entry] of entries) entry.hidden = !matches(item.id.toLowerCase());
    return `${count([...entries.values()].filter((entry) => !entry.hidden).length)} of ${count(items.length)}`;
  });
  function select(id) {
    const item = items.find((each) => each.id === id) ?? items[0];
    details.replaceChildren(el("div", null, modelDetails(item)));
    markCurrent(pane, entries.get(item));
  }
  return { node: el("div", null, bar, el("div", { class: "split" }, pane, details)), select };
}

function curveFigure([name, all]) {
  const points = all.filter((point) => point.every(Number.isFinite));
  const [across, up] = [0, 1].map((axis) => linearAxis(points.map((point) => point[axis])));
  return points.length > 0 && el("figure", null, el("b", null, name), plot({ title: name, xLabel: "round", across, up, series: [{ name, points }] }));
}

function campaignCard(item, { curves, item: _, ...figures }) {
  const share = figures.attempted ? ` (${((100 * figures.valid) / figures.attempted).toFixed(1)}%)` : "";
  return el("div", { class: "card" },
    el("h2", null, `${figures.method}: ${count(figures.attempted)} models, ${count(figures.valid)} valid${share}`),
    heading(item),
    el("div", { class: "plots" }, Object.entries(curves ?? {}).map(curveFigure)),
    section("Findings", item.findings.map((id) => findingEntry(FINDINGS.get(id)))),
    fileLinks(item),
    folded("All measurements", () => plain(figures)));
}

function campaignsView(items) {
  return { node: el("div", { class: "stack" }, items.map((item) => item.campaigns.map((each) => campaignCard(item, each)))) };
}

function repairsView(items) {
  const rows = items.flatMap((item) => item.repairs.map(({ operator, target, by, accepted, item: _, ...rest }) => [
    el("a", { class: "mono", href: link("matrix", item.id) }, operator),
    target,
    by,
    accepted ? tag("accepted", "passed") : tag("rejected", ""),
    [el("code", null, plain(rest.proposal)), folded("Details", () => plain(rest))],
  ]));
  return { node: el("div", { class: "card" }, table(["Operator", "Target", "By", "Result", "Proposal"], rows, "repairs")) };
}
