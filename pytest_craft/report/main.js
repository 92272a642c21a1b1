// The header and the tabs, and drawing the page from its address.

const DATA = JSON.parse(document.getElementById("data").content.textContent);
const FINDINGS = new Map(DATA.findings.map((each, rank) => [each.id, Object.assign(each, { rank })]));
const ITEMS = new Map(DATA.items.map((each) => [each.id, each]));

function judgedTile(noun) {
  const rows = DATA.items.flatMap((item) => item.judged.filter(([own]) => own === noun));
  const [judged, all] = [1, 2].map((column) => rows.reduce((sum, row) => sum + row[column], 0));
  return all > 0 && [`of ${count(all)} ${noun} judged`, judged];
}

function header() {
  const items = (...outcomes) => DATA.items.filter((item) => outcomes.includes(item.outcome)).length;
  const known = DATA.findings.filter((each) => each.known).length;
  const tiles = [
    ["new findings", DATA.findings.length - known, true],
    ["known findings", known],
    ["items failed", items("failed"), true],
    ["items with errors", items("error"), true],
    ["items passed or known", items("passed", "xfailed")],
    judgedTile("values") || ["cases compared", DATA.items.reduce((sum, item) => sum + item.compared, 0)],
    judgedTile("gradients"),
  ].filter(Boolean);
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
  return { node: el("div", { class: "card" }, el("h2", null, "This run"), plain(settings, "settings"),
    section("Targets", plain(Object.entries(DATA.targets).map(([target, facts]) => ({ target, ...facts })))),
    section("Known findings that no longer reproduce", stale.map((line) => el("p", null, line)))) };
}

function makeTabs() {
  const having = (...keys) => DATA.items.filter((item) => keys.some((key) => item[key]));
  const [campaigns, repaired] = [having("campaigns"), having("repairs")];
  const models = having("graph", "details").filter((item) => !item.campaigns && /^(model|port|subgraphs)::/.test(item.name));
  return new Map([
    ["findings", "Findings", findingsView],
    ["matrix", "Operators", matrixView],
    DATA.backends.length && ["backends", "Backends", backendsView],
    models.length && ["models", "Models", () => modelsView(models)],
    campaigns.length && ["campaigns", "Campaigns", () => campaignsView(campaigns)],
    repaired.length && ["repairs", "Repairs", () => repairsView(repaired)],
    ["run", "Run", runView],
  ].filter(Boolean).map(([name, title, build]) => [name, { build, anchor: el("a", { href: `#${name}`, "data-tab": name }, title) }]));
}

const TABS = makeTabs();
const FIRST_TAB = DATA.findings.length ? "findings" : ["campaigns", "models", "matrix"].find((name) => TABS.has(name));
const NAV = el("nav", null, [...TABS.values()].map((tab) => tab.anchor));
const NOTICE = el("p", { class: "gap incomplete notice", role: "alert" });
const MAIN = el("main", null, NOTICE);

// Gives the address of what is then on screen. Whatever the report cannot show of the one asked for is said.
function draw(asked, { filtering = false, choosing = false }) {
  const name = TABS.has(asked.tab) ? asked.tab : FIRST_TAB;
  const [tab, lacking] = [TABS.get(name), []];
  if (name !== asked.tab) {
    if (asked.tab) lacking.push(`tab “${asked.tab}”`);
    asked = { id: "", filters: {} };
  }
  tab.view ??= tab.build();
  if (!tab.view.node.isConnected) MAIN.append(tab.view.node);
  for (const each of TABS.values()) if (each.view) each.view.node.hidden = each !== tab;
  markCurrent(NAV, tab.anchor);
  const shown = { tab: name, id: "", filters: {}, ...tab.view.show?.(asked, { filtering }) };
  for (const [key, value] of Object.entries(asked.filters)) {
    if (value && shown.filters[key] !== value) lacking.push(`match for the filter “${key}=${value}”`);
  }
  [NOTICE.textContent, NOTICE.hidden] = [`Left out of the address: this report has no ${lacking.join(", and no ")}.`, !lacking.length];
  tab.anchor.href = addressOf(shown);
  if (choosing && asked.id && tab.view.card) bringIntoView(tab.view.card);
  else if (!filtering && NAV.getBoundingClientRect().top < 0) NAV.scrollIntoView();
  return addressOf(shown);
}

// On a narrow screen the details stand under their list.
function bringIntoView(card) {
  card.focus({ preventScroll: true });
  if (isNarrow() || card.getBoundingClientRect().top < 0) card.scrollIntoView();
}

function go(asked, { replace = false, ...manner }) {
  const address = draw(asked, manner);
  if (address !== location.hash) history[replace ? "replaceState" : "pushState"](null, "", address);
}

// A link in a list keeps the list's filters. One that is opened elsewhere names the same thing without them.
function follow(event) {
  const anchor = event.target.closest("a[href^='#']");
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  const asked = readAddress(anchor.getAttribute("href"));
  if (anchor.closest("[data-keeps-filters]")) asked.filters = readAddress().filters;
  go(asked, { choosing: !anchor.dataset.tab });
}

document.body.prepend(header(), NAV, MAIN);
document.getElementById("fallback").remove();
document.addEventListener("click", follow);
addEventListener("hashchange", () => go(readAddress(), { replace: true, choosing: true }));
go(readAddress(), { replace: true, choosing: true });
