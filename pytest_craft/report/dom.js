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
const isNarrow = () => matchMedia("(max-width: 56rem)").matches;

function short(number) {
  if (Number.isInteger(number) && Math.abs(number) < 1e6) return count(number);
  const plain = Math.abs(number) >= 1e-3 && Math.abs(number) < 1e6;
  return plain ? String(Number(number.toPrecision(4))) : Number(number.toPrecision(3)).toExponential().replace("+", "");
}

// No word or number is broken to make a table fit. One that is wider than its place shows each row as a block instead.
const TABLE_WIDTHS = new WeakMap();
const TABLE_FITTER = new ResizeObserver((changes) => requestAnimationFrame(() => {
  for (const { target: frame } of changes) {
    if (!frame.clientWidth || TABLE_WIDTHS.get(frame) === frame.clientWidth) continue;
    frame.classList.remove("stacked");
    frame.classList.toggle("stacked", frame.scrollWidth > frame.clientWidth);
    TABLE_WIDTHS.set(frame, frame.clientWidth);
  }
}));

function table(header, rows, kind = "") {
  if (!rows.length) return null;
  const cell = (value, column) => fill(value instanceof HTMLTableCellElement ? value : el("td", null, value), { "data-label": header?.[column] }, []);
  const head = header && el("thead", null, el("tr", null, header.map((name) => el("th", null, name))));
  const body = el("tbody", null, rows.map((row) => el("tr", null, row.map(cell))));
  const frame = el("div", { class: "frame" }, el("table", { class: `data ${kind}` }, head, body));
  TABLE_FITTER.observe(frame);
  return frame;
}

// Any plain data, for what a method measures by itself: a list of records is a table, and a record a list of pairs.
// `scope` names the terms that explain its keys.
const MAX_RECORDS = 200;
function plain(value, scope = "") {
  if (typeof value === "number") return short(value);
  if (value === null || typeof value !== "object") return value === null ? "none" : String(value ?? "");
  const entries = Object.entries(value).slice(0, MAX_RECORDS);
  const more = Object.keys(value).length - entries.length;
  const rest = more > 0 && el("p", { class: "soft" }, `And ${count(more)} more in report.json.`);
  if (!entries.length) return "none";
  if (!Array.isArray(value)) {
    const pair = ([key, each]) => [termCell(scope, key), plain(each, term(scope, key) ? key : "")];
    return [table(null, entries.map(pair), "pairs"), rest];
  }
  if (value.every((each) => each === null || typeof each !== "object")) return [entries.map(([, each]) => plain(each)).join(", "), rest];
  const keys = [...new Set(entries.flatMap(([, each]) => Object.keys(each ?? {})))];
  const header = Array.isArray(value[0]) ? null : keys.map((key) => term(scope, key)?.label ?? key);
  return [table(header, entries.map(([, each]) => keys.map((key) => plain(each?.[key])))), rest];
}

function folded(title, build) {
  const node = el("details", null, el("summary", null, title));
  node.addEventListener("toggle", () => fill(node, null, [build()]), { once: true });
  return node;
}

function copyButton(label, text) {
  const button = el("button", { click: copy }, label);
  function copy() {
    const source = el("textarea", { class: "unseen", readonly: "" }, text);
    button.after(source);
    source.select();
    button.textContent = document.execCommand("copy") ? "Copied" : "The browser refuses to copy";
    source.remove();
    button.focus();
    setTimeout(() => (button.textContent = label), 2000);
  }
  return button;
}

// However many links it holds, it is one stop of the Tab key. The arrow keys move among them.
function oneTabStop(node) {
  const links = [...node.querySelectorAll("a")];
  let stop = null;
  const shown = (each) => !each.closest("[hidden]");
  function mark(chosen) {
    if (stop) stop.tabIndex = -1;
    stop = chosen ?? links.find(shown);
    if (stop) stop.tabIndex = 0;
  }
  function neighbour(from, key) {
    const all = links.filter(shown);
    const column = (each) => each.closest("td")?.cellIndex;
    const along = key === "ArrowUp" || key === "ArrowDown" ? all.filter((each) => column(each) === column(from)) : all;
    const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[key];
    return { Home: all[0], End: all.at(-1) }[key] ?? along[along.indexOf(from) + step];
  }
  function keydown(event) {
    const isPlain = !(event.altKey || event.ctrlKey || event.metaKey);
    const next = isPlain && /^(Arrow|Home|End)/.test(event.key) && neighbour(event.target, event.key);
    if (!next) return;
    event.preventDefault();
    next.focus();
  }
  for (const each of links) each.tabIndex = -1;
  mark();
  fill(node, { keydown, focusin: ({ target }) => target.matches("a") && mark(target) }, []);
  return Object.assign(node, { markStop: mark });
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
