// A model as a layered graph, top to bottom, with the nodes at fault marked.

const BOX = { width: 168, height: 36, across: 16, down: 20, letters: 21 };

// Nodes come in execution order. Each sits just above its first reader, so that side inputs stay near their use.
function layers(nodes) {
  const depth = new Map();
  for (const node of nodes) depth.set(node.id, 1 + Math.max(-1, ...node.inputs.map((id) => depth.get(id) ?? -1)));
  const firstReader = new Map();
  for (const node of [...nodes].reverse()) {
    if (firstReader.has(node.id)) depth.set(node.id, firstReader.get(node.id) - 1);
    for (const id of node.inputs) firstReader.set(id, Math.min(firstReader.get(id) ?? Infinity, depth.get(node.id)));
  }
  const rows = [];
  for (const node of nodes) (rows[depth.get(node.id)] ??= []).push(node);
  return rows.filter(Boolean);
}

function layOut(nodes) {
  const places = new Map();
  const rows = layers(nodes);
  const pull = (node) => node.inputs.reduce((sum, id) => sum + (places.get(id)?.x ?? 0), 0) / (node.inputs.length || 1);
  rows.forEach((row, depth) => row.sort((a, b) => pull(a) - pull(b)).forEach((node, place) => places.set(node.id, {
    x: (place - (row.length - 1) / 2) * (BOX.width + BOX.across),
    y: depth * (BOX.height + BOX.down) + BOX.down,
  })));
  const widest = Math.max(...rows.map((row) => row.length));
  return { places, width: (widest + 1) * (BOX.width + BOX.across), height: rows.length * (BOX.height + BOX.down) + BOX.down };
}

// An edge that skips rows is dashed and swings aside, so that it is not taken for a chain through the nodes between.
function edge(from, to) {
  const [top, skipped] = [from.y + BOX.height, to.y - from.y > BOX.height + BOX.down];
  const isStraight = Math.abs(from.x - to.x) < BOX.width / 2;
  const swing = skipped && isStraight ? (from.x + to.x < 0 ? -1 : 1) * Math.min(BOX.width * 0.85 + (to.y - top) / 20, BOX.width * 1.3) : 0;
  const bend = BOX.down / 2;
  return svg("path", { class: skipped && "skips", d: `M${from.x},${top} C${from.x + swing},${top + bend} ${to.x + swing},${to.y - bend} ${to.x},${to.y}` });
}

function box(node, { x, y }, isAtFault) {
  const cut = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);
  const shape = node.dtype ? `${node.dtype} ${node.shape.join("×")}` : "did not run";
  const errors = [node.units !== null && `own error: ${short(node.units)} roundings`, node.gap !== null && `the sides differ by ${short(node.gap)}`];
  return svg("g", { class: isAtFault ? "at-fault" : node.inputs.length ? "" : "source" },
    svg("title", null, [`${node.id} = ${node.operator}(${node.inputs.join(", ")})`, node.scope && `in module ${node.scope}`, shape, ...errors].filter(Boolean).join("\n")),
    svg("rect", { x: x - BOX.width / 2, y, width: BOX.width, height: BOX.height, rx: 6 }),
    svg("text", { x, y: y + 15 }, cut(`${node.id} ${node.operator}`, BOX.letters)),
    svg("text", { x, y: y + 29, class: "under" }, cut(shape, BOX.letters + 5)));
}

function graphFigure({ nodes, faults }) {
  if (!nodes.length) return null;
  const { places, width, height } = layOut(nodes);
  const edges = nodes.flatMap((node) => node.inputs.filter((id) => places.has(id)).map((id) => edge(places.get(id), places.get(node.id))));
  const boxes = nodes.map((node) => box(node, places.get(node.id), faults.includes(node.id)));
  const frame = { width, height, viewBox: `${-width / 2} 0 ${width} ${height}`, role: "img", "aria-label": "The model's graph" };
  const pane = el("div", { class: "graph", tabindex: 0 }, svg("svg", frame, edges, boxes));
  const first = boxes[Math.max(0, nodes.findIndex((node) => node.id === faults[0]))];
  // The pane has no size until it is shown.
  const observer = new ResizeObserver(() => pane.clientHeight && (observer.disconnect(), reveal(pane, first)));
  observer.observe(pane);
  const marked = faults.length ? "Red is at fault. " : "";
  return el("figure", null, pane, el("figcaption", null, `${count(nodes.length)} nodes, each named after its output. ${marked}Blue nodes read only inputs and weights. Point at a node for its module and its error.`));
}

function nodeAxis(nodes) {
  const axis = linearAxis([nodes.length - 1]);
  const last = axis.place(nodes.length - 1);
  const name = (place) => nodes[Math.round((place / last) * (nodes.length - 1))]?.id ?? "";
  return { ...axis, ticks: axis.ticks.map(([place]) => [place, name(place)]), name: (number) => nodes[number].id };
}

function gapPlot({ nodes, faults }) {
  const points = nodes.flatMap((node, number) => (node.gap === null ? [] : [[number, node.gap, faults.includes(node.id)]]));
  const title = "Relative difference between the sides after each node";
  const axes = { across: nodeAxis(nodes), up: logAxis(points.map((point) => point[1]), true) };
  return points.length > 1 && el("figure", null,
    plot({ title, xLabel: "node, in execution order", ...axes, series: [{ name: "difference", points }], dots: true }),
    el("figcaption", null, `${title}, inherited error included.`));
}
