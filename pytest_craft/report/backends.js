// Each backend's coverage by operator and dtype, and the kernels that its findings come down to.

const STATES = { right: "passed", wrong: "failed", unsupported: "skipped", untested: "incomplete" };

function coverageTable({ dtypes, operators }) {
  const cell = (id, state) =>
    el("td", null, state && el("a", { class: STATES[state], href: link("matrix", id), title: state }, state));
  const rows = operators.map(([name, id, states]) => ({
    name,
    states: Object.values(states),
    node: el("tr", null, el("th", { scope: "row", title: name }, name), dtypes.map((dtype) => cell(id, states[dtype]))),
  }));
  const head = el("tr", null, ["Operator", ...dtypes].map((name) => el("th", { scope: "col" }, name || "no tensor")));
  const body = el("tbody", null, rows.map((row) => row.node));
  return { rows, node: oneTabStop(el("div", { class: "scroll" }, el("table", { class: "matrix coverage" }, el("thead", null, head), body))) };
}

function backendsView() {
  const kernel = ([name, ids]) => folded(`${name}: ${count(ids.length)} finding${ids.length === 1 ? "" : "s"}`, () => findingList(ids));
  const tables = DATA.backends.map(coverageTable);
  const rows = tables.flatMap((each) => each.rows);
  const bar = filterBar("Search operators", { state: Object.keys(STATES) });
  function show({ filters }) {
    const { chosen, matches } = bar.show(filters);
    for (const row of rows) row.node.hidden = !matches(row.name.toLowerCase()) || (chosen.state !== "" && !row.states.includes(chosen.state));
    for (const each of tables) each.node.markStop();
    bar.shown.textContent = `${count(rows.filter((row) => !row.node.hidden).length)} of ${count(rows.length)} operators`;
    return { id: "", filters: chosen };
  }
  const cards = DATA.backends.map((backend, number) => el("div", { class: "card" },
    el("h2", null, backend.name), el("p", { class: "soft" }, backend.totals),
    section("Kernels at fault", backend.kernels.map(kernel)),
    section("Coverage", tables[number].node, Object.entries(STATES).map(([state, kind]) => explained("state", state, kind)))));
  return { node: el("div", null, bar.node, el("div", { class: "stack" }, cards)), show };
}
