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
  const bar = filters("Search operators", { state: Object.keys(STATES) }, (matches, chosen) => {
    for (const row of rows) row.node.hidden = !matches(row.name) || (chosen.state !== "" && !row.states.includes(chosen.state));
    return `${count(rows.filter((row) => !row.node.hidden).length)} of ${count(rows.length)} operators`;
  });
  const head = el("tr", null, ["Operator", ...dtypes].map((name) => el("th", { scope: "col" }, name || "no tensor")));
  return [bar, el("div", { class: "scroll" },
    el("table", { class: "matrix coverage" }, el("thead", null, head), el("tbody", null, rows.map((row) => row.node))))];
}

function backendsView() {
  const kernel = ([name, ids]) => folded(`${name}: ${count(ids.length)} finding${ids.length === 1 ? "" : "s"}`,
    () => ids.map((id) => findingEntry(FINDINGS.get(id))));
  return { node: el("div", null, DATA.backends.map((backend) => el("div", { class: "card" },
    el("h2", null, backend.name), el("p", { class: "soft" }, backend.totals),
    section("Kernels at fault", backend.kernels.map(kernel)),
    section("Coverage", coverageTable(backend))))) };
}
