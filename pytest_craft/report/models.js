// What only some runs have: models, campaigns and repairs.

function heading(item) {
  return el("p", { class: "row" }, el("a", { class: "mono", href: link("matrix", item.id) }, item.id), outcomeTag(item));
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

function detailSection([name, value]) {
  const { label, meaning } = term("details", name) ?? { label: name };
  return section(label, meaning && el("p", { class: "soft" }, meaning), plain(value, name));
}

function modelDetails(item) {
  const { training, ...details } = item.details ?? {};
  return [
    heading(item),
    item.lines && el("pre", { class: "wrap" }, item.lines.join("\n").trim()),
    section("What was judged", item.cases > 0 && judgedTable(item)),
    section("Findings", findingList(item.findings, true)),
    section("Graph", item.graph && graphFigure(item.graph)),
    section("Difference along the model", item.graph && gapPlot(item.graph)),
    section("Training", training && trainingPlots(training)),
    Object.entries(details).map(detailSection),
    fileLinks(item),
  ];
}

function modelsView(items) {
  const links = new Map(items.map((item) => [item.id, el("a", { class: "entry", href: link("models", item.id) },
    outcomeTag(item), el("span", { class: "mono" }, item.name), el("small", null, item.pair))]));
  function filter(matches) {
    const ids = [];
    for (const item of items) {
      links.get(item.id).hidden = !matches(`${item.id} ${pairText(item)}`.toLowerCase());
      if (!links.get(item.id).hidden) ids.push(item.id);
    }
    return { ids, words: `${count(ids.length)} of ${count(items.length)}` };
  }
  const pane = el("div", { class: "card scroll list" }, [...links.values()]);
  return splitView({ noun: "model", bar: filterBar("Search models", {}), pane, links, filter, details: (id) => modelDetails(ITEMS.get(id)) });
}

function curveFigure([name, all]) {
  const points = all.filter((point) => point.every(Number.isFinite));
  const [across, up] = [0, 1].map((axis) => linearAxis(points.map((point) => point[axis])));
  const { label, meaning } = term("campaign", name) ?? { label: name };
  return points.length > 0 && el("figure", null, el("b", null, label),
    plot({ title: label, xLabel: "models so far", across, up, series: [{ name: label, points }] }), el("figcaption", null, meaning));
}

function campaignCard(item, { curves, item: _, ...figures }) {
  const share = figures.attempted ? ` (${((100 * figures.valid) / figures.attempted).toFixed(1)}%)` : "";
  return el("div", { class: "card" },
    el("h2", null, `${figures.method}: ${count(figures.attempted)} models, ${count(figures.valid)} valid${share}`),
    heading(item),
    el("div", { class: "plots" }, Object.entries(curves ?? {}).map(curveFigure)),
    section("What was judged", judgedTable(item)),
    section("Findings", findingList(item.findings)),
    fileLinks(item),
    folded("All measurements", () => plain(figures, "campaign")));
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
