// Line plots. An axis has `place`, which maps a value to 0..1, and `ticks`, which are pairs of a place and a label.

const PLOT = { width: 560, height: 250, left: 58, right: 18, top: 12, bottom: 40 };

function steps(low, high, step) {
  const first = Math.ceil(low / step - 1e-9);
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, number) => (first + number) * step);
}

function linearAxis(values) {
  const low = values.reduce((a, b) => Math.min(a, b), 0);
  const most = values.reduce((a, b) => Math.max(a, b), 0) || (low ? 0 : 1);
  const unit = 10 ** Math.floor(Math.log10((most - low) / 5));
  const least = values.every(Number.isInteger) ? 1 : 0;
  const step = [1, 2, 5, 10].map((each) => Math.max(each * unit, least)).find((each) => (most - low) / each <= 6);
  const high = Math.ceil(most / step - 1e-9) * step;
  const place = (value) => (value - low) / (high - low);
  return { place, ticks: steps(low, high, step).map((value) => [place(value), short(value)]) };
}

// For values of one sign. With `ends`, zero and infinity each get a place of their own beyond the decades.
function logAxis(values, ends = false) {
  const logs = values.filter((each) => each && Number.isFinite(each)).map((each) => Math.log10(Math.abs(each)));
  let [low, high] = logs.length ? [Math.min(...logs), Math.max(...logs)] : [0, 0];
  if (ends || high - low < 1) [low, high] = [Math.floor(low), Math.max(Math.ceil(high), Math.floor(low) + 1)];
  const negative = values.some((each) => each < 0);
  const [start, end] = [ends ? 0.14 : 0, values.includes(Infinity) ? 0.86 : 1];
  const at = (log) => start + ((negative ? high - log : log - low) / (high - low)) * (end - start);
  const label = (log) => (negative ? "-" : "") + (Math.abs(log) < 4 ? short(10 ** log) : `1e${log}`);
  const ticks = steps(low, high, Math.ceil((high - low) / 6)).map((log) => [at(log), label(log)]);
  if (ends) ticks.push([0, "exact"], ...(end < 1 ? [[1, "inf, NaN"]] : []));
  return { place: (value) => (value === 0 ? 0 : value === Infinity ? 1 : at(Math.log10(Math.abs(value)))), ticks };
}

// `series`: {name, points: [[x, y, marked]]}. `rules`: {x or y, label}.
function plot({ title, xLabel, across, up, series, rules = [], dots = false }) {
  const x = (place) => PLOT.left + place * (PLOT.width - PLOT.left - PLOT.right);
  const y = (place) => PLOT.height - PLOT.bottom - place * (PLOT.height - PLOT.top - PLOT.bottom);
  const upright = (place, kind) => svg("line", { class: kind, x1: x(place), x2: x(place), y1: y(0), y2: y(1) });
  const level = (place, kind) => svg("line", { class: kind, x1: x(0), x2: x(1), y1: y(place), y2: y(place) });
  const text = (left, top, anchor, words) => svg("text", { x: left, y: top, "text-anchor": anchor }, words);
  const line = ({ name, points }, number) => {
    const placed = points.map(([a, b]) => [x(across.place(a)), y(up.place(b))]);
    const dot = ([a, b, marked], index) =>
      svg("circle", { cx: placed[index][0], cy: placed[index][1], r: marked ? 3.5 : 2, class: marked && "marked" },
        svg("title", null, `${name}: ${b === Infinity ? "not finite" : short(b)} at ${(across.name ?? short)(a)}`));
    return svg("g", { class: `series-${number}` }, svg("polyline", { points: placed.join(" ") }), (dots || points.length < 2) && points.map(dot));
  };
  return svg("svg", { class: "plot", viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img", "aria-label": title },
    across.ticks.map(([place, label]) => [upright(place, "grid"), text(x(place), y(0) + 17, "middle", label)]),
    up.ticks.map(([place, label]) => [level(place, "grid"), text(x(0) - 7, y(place) + 4, "end", label)]),
    text(x(0.5), PLOT.height - 4, "middle", xLabel),
    rules.map((rule) => "x" in rule
      ? upright(across.place(rule.x), "rule")
      : [level(up.place(rule.y), "rule"), text(x(1) - 3, y(up.place(rule.y)) - 4, "end", rule.label)]),
    series.map(line));
}

function errorPlot(curve) {
  const series = Object.entries(curve.errors).map(([name, errors]) => ({
    name,
    points: errors.flatMap((error, place) =>
      error === null ? [] : [[curve.x[place], error === "inf" ? Infinity : error, curve.wrong[name].includes(place)]]),
  }));
  const errors = series.flatMap((each) => each.points.map((point) => point[1]));
  const rules = [{ x: curve.x[curve.failing] }, ...(curve.eps ? [{ y: curve.eps, label: "eps" }] : [])];
  const xLabel = `largest element of ${curve.input}, as all of ${curve.input} is scaled`;
  return el("figure", null,
    plot({ title: "Relative error against input", xLabel, series, rules, dots: true, across: logAxis(curve.x), up: logAxis([...errors, curve.eps], true) }),
    el("figcaption", { class: "row" }, series.map((each, number) => el("b", { class: `series-${number}` }, `${number ? "╍" : "━"} ${each.name}`)),
      "Relative error of the failing elements. Red rings are judged wrong; the upright line is this finding."));
}
