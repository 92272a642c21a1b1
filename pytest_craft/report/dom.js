// Building the page. Text from a report only ever becomes a text node or a plain attribute, never markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== undefined && value !== false) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}

const el = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const count = (number) => number.toLocaleString("en-US");
const tag = (text, kind = text) => el("span", { class: `tag ${kind}` }, text);
const link = (view, id) => `#${view}/${encodeURIComponent(id)}`;
const empty = (text) => el("div", { class: "empty" }, text);
const distinct = (values) => [...new Set(values)].sort();
const section = (title, ...content) => (content.flat().some(Boolean) ? [el("h3", null, title), content] : []);

function short(number) {
  if (Number.isInteger(number) && Math.abs(number) < 1e6) return count(number);
  const plain = Math.abs(number) >= 1e-3 && Math.abs(number) < 1e6;
  return plain ? String(Number(number.toPrecision(4))) : Number(number.toPrecision(3)).toExponential().replace("+", "");
}

function table(header, rows, kind = "") {
  if (!rows.length) return null;
  const cell = (value) => (value instanceof HTMLTableCellElement ? value : el("td", null, value));
  const head = header && el("thead", null, el("tr", null, header.map((name) => el("th", null, name))));
  return el("table", { class: `data ${kind}` }, head, el("tbody", null, rows.map((row) => el("tr", null, row.map(cell)))));
}

// Any plain data, for what a method measures by itself: a list of records is a table, and a record a list of pairs.
const MAX_RECORDS = 200;
function plain(value) {
  if (typeof value === "number") return short(value);
  if (value === null || typeof value !== "object") return String(value ?? "");
  const entries = Object.entries(value).slice(0, MAX_RECORDS);
  const more = Object.keys(value).length - entries.length;
  const rest = more > 0 && el("p", { class: "soft" }, `And ${count(more)} more in report.json.`);
  if (!Array.isArray(value)) return [table(null, entries.map(([key, each]) => [el("td", { class: "soft" }, key), plain(each)])), rest];
  if (value.every((each) => each === null || typeof each !== "object")) return [entries.map(([, each]) => plain(each)).join(", "), rest];
  const keys = [...new Set(entries.flatMap(([, each]) => Object.keys(each ?? {})))];
  return [table(Array.isArray(value[0]) ? null : keys, entries.map(([, each]) => keys.map((key) => plain(each?.[key])))), rest];
}

function folded(title, build) {
  const node = el("details", null, el("summary", null, title));
  node.addEventListener("toggle", () => fill(node, null, [build()]), { once: true });
  return node;
}

// A search box and menus. `apply` gets a test for a lower-case text, and the menus' values.
function filters(placeholder, menus, apply) {
  const search = el("input", { type: "search", placeholder, "aria-label": placeholder, input: update });
  const selects = Object.entries(menus).map(([name, options]) =>
    el("select", { name, "aria-label": name, change: update }, el("option", { value: "" }, `Any ${name}`),
      options.map((option) => el("option", { value: option }, option))));
  const shown = el("span", { class: "soft shown", role: "status" });
  function update() {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const chosen = Object.fromEntries(selects.map((select) => [select.name, select.value]));
    shown.textContent = apply((text) => words.every((word) => text.includes(word)), chosen);
  }
  update();
  return el("div", { class: "row filters" }, search, selects, shown);
}

function markCurrent(scope, node) {
  scope.querySelector("[aria-current]")?.removeAttribute("aria-current");
  node?.setAttribute("aria-current", "true");
}

function reveal(pane, node) {
  const [outer, inner] = [pane, node].map((each) => each.getBoundingClientRect());
  if (inner.top < outer.top || inner.bottom > outer.bottom) pane.scrollTop += inner.top - outer.top - outer.height / 3;
  if (inner.left < outer.left || inner.right > outer.right) pane.scrollLeft += inner.left - outer.left - outer.width / 2;
}
