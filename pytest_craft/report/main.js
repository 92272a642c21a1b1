// The header and the tabs. The address's fragment names the tab and what is chosen in it, so each can be linked to.

const DATA = JSON.parse(document.getElementById("data").content.textContent);
const FINDINGS = new Map(DATA.findings.map((each) => [each.id, each]));
const ITEMS = new Map(DATA.items.map((each) => [each.id, each]));

function header() {
  const items = (...outcomes) => DATA.items.filter((item) => outcomes.includes(item.outcome)).length;
  const known = DATA.findings.filter((each) => each.known).length;
  const tiles = [
    ["new findings", DATA.findings.length - known, true],
    ["known findings", known],
    ["items failed", items("failed"), true],
    ["items with errors", items("error"), true],
    ["items passed or known", items("passed", "xfailed")],
    ["cases compared", DATA.items.reduce((sum, item) => sum + item.compared, 0)],
  ];
  const versions = Object.entries(DATA.versions).slice(1).map((pair) => pair.join(" "));
  const facts = [...versions, `seed ${DATA.seed}`, DATA.shard && `shard ${DATA.shard.join("/")}`];
  return el("header", null,
    el("div", { class: "row" }, el("h1", null, "pytest-craft"), tag(DATA.status), el("span", { class: "soft" }, facts.filter(Boolean).join(" · "))),
    DATA.gaps.map((gap) => el("p", { class: "gap incomplete" }, el("b", null, "Incomplete: "), gap)),
    el("div", { class: "tiles" }, tiles.map(([name, number, isBad]) =>
      el("div", { class: `card tile ${isBad && number ? "alarm" : ""}` }, el("b", null, count(number)), el("span", { class: "soft" }, name)))));
}

function runView() {
  const given = Object.entries(DATA.settings).filter(([, value]) => value && value.length !== 0);
  const settings = { "pytest-craft": DATA.versions["pytest-craft"], seed: String(DATA.seed), "CPU seconds": DATA.cpu_seconds, ...Object.fromEntries(given) };
  const stale = distinct(DATA.items.flatMap((item) => item.stale));
  return { node: el("div", { class: "card" }, el("h2", null, "This run"), plain(settings),
    section("Targets", plain(Object.entries(DATA.targets).map(([target, facts]) => ({ target, ...facts })))),
    section("Known findings that no longer reproduce", stale.map((line) => el("p", null, line)))) };
}

function start() {
  const having = (...keys) => DATA.items.filter((item) => keys.some((key) => item[key]));
  const [campaigns, repaired] = [having("campaigns"), having("repairs")];
  const models = having("graph", "details").filter((item) => !item.campaigns && /^(model|port|subgraphs)::/.test(item.name));
  const tabs = new Map([
    ["findings", "Findings", findingsView],
    ["matrix", "Operators", matrixView],
    DATA.backends.length && ["backends", "Backends", backendsView],
    models.length && ["models", "Models", () => modelsView(models)],
    campaigns.length && ["campaigns", "Campaigns", () => campaignsView(campaigns)],
    repaired.length && ["repairs", "Repairs", () => repairsView(repaired)],
    ["run", "Run", runView],
  ].filter(Boolean).map(([name, title, build]) => [name, { build, anchor: el("a", { href: `#${name}` }, title) }]));
  const nav = el("nav", null, [...tabs.values()].map((tab) => tab.anchor));
  const main = el("main");
  const first = DATA.findings.length ? "findings" : ["campaigns", "models", "matrix"].find((name) => tabs.has(name));
  function route() {
    const [name, id = ""] = location.hash.slice(1).split("/");
    const tab = tabs.get(name) ?? tabs.get(first);
    tab.view ??= tab.build();
    if (!tab.view.node.isConnected) main.append(tab.view.node);
    for (const each of tabs.values()) if (each.view) each.view.node.hidden = each !== tab;
    markCurrent(nav, tab.anchor);
    tab.view.select?.(new URLSearchParams(`id=${id}`).get("id"));
    if (nav.getBoundingClientRect().top < 0) nav.scrollIntoView();
  }
  document.body.prepend(header(), nav, main);
  addEventListener("hashchange", route);
  route();
  document.getElementById("fallback").remove();
}

start();
