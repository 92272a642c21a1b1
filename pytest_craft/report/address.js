// The address is the page's whole state: `#tab/id?q=words&menu=value`. Every control changes the address, and the page
// is then drawn from that.

function readAddress(hash = location.hash) {
  const [, tab, id = "", query = ""] = hash.match(/^#?([^/?]*)(?:\/([^?]*))?(?:\?(.*))?$/s);
  const decoded = new URLSearchParams(`id=${id.replace(/[+&]/g, encodeURIComponent)}`).get("id");
  return { tab, id: decoded, filters: Object.fromEntries(new URLSearchParams(query)) };
}

function addressOf({ tab, id, filters }) {
  const query = String(new URLSearchParams(Object.entries(filters).filter(([, value]) => value)));
  return (id ? link(tab, id) : `#${tab}`) + (query && `?${query}`);
}

// A search box and menus. `show` puts an address's filters into them, and gives those that the menus offer.
function filterBar(placeholder, menus) {
  let isTyping = false;
  const controls = {
    q: el("input", { type: "search", placeholder, "aria-label": placeholder, input: () => change(true), blur: () => (isTyping = false) }),
  };
  for (const [name, options] of Object.entries(menus)) {
    controls[name] = el("select", { name, "aria-label": name, change: () => change(false) }, el("option", { value: "" }, `Any ${name}`),
      options.map((option) => el("option", { value: option }, option)));
  }
  const values = () => Object.fromEntries(Object.entries(controls).map(([name, control]) => [name, control.value]));
  // One search is one step of the history, however many keys it takes.
  function change(isKey) {
    go({ ...readAddress(), filters: values() }, { replace: isKey && isTyping, filtering: true });
    isTyping = isKey;
  }
  function show(filters) {
    for (const [name, control] of Object.entries(controls)) {
      const value = name === "q" || menus[name].includes(filters[name]) ? filters[name] ?? "" : "";
      if (control.value !== value) control.value = value;
    }
    const words = controls.q.value.toLowerCase().split(/\s+/).filter(Boolean);
    return { chosen: values(), matches: (text) => words.every((word) => text.includes(word)) };
  }
  const shown = el("span", { class: "soft shown", role: "status" });
  return { node: el("div", { class: "row filters" }, Object.values(controls), shown), show, shown };
}

// A pane of links beside the details of the chosen one. `links` maps each id to its link. `filter` hides what does not
// match, and gives the ids that are left with a count in words. Without `placeholder`, the first of those is chosen.
function splitView({ noun, bar, pane, links, filter, details, placeholder, kind = "" }) {
  const back = el("button", { class: "back", click: () => (links.get(drawn) ?? pane.querySelector("a[tabindex='0']"))?.focus() }, "↑ Back to the list");
  const [content, card] = [el("div"), el("div", { class: "card details", tabindex: -1 })];
  let drawn;
  card.append(back, content);
  oneTabStop(pane);
  pane.dataset.keepsFilters = "";
  function apply(filters) {
    const { chosen, matches } = bar.show(filters);
    const { ids, words } = filter(matches, chosen);
    bar.shown.textContent = words;
    return { ids, chosen };
  }
  function show({ id, filters }, { filtering }) {
    let { ids, chosen } = apply(filters);
    const isAbsent = id && !links.has(id) && !filtering;
    if (id && !isAbsent && !ids.includes(id)) {
      if (filtering) id = "";
      else ({ ids, chosen } = apply({}));
    }
    if (!id && !placeholder) id = ids[0] ?? "";
    if (id !== drawn) {
      const nothing = isAbsent ? el("div", { class: "empty", role: "alert" }, `This report has no ${noun} “${id}”. The link may be to another run's.`) : placeholder?.();
      content.replaceChildren(el("div", null, links.has(id) ? details(id) : nothing ?? empty(`No ${noun} matches.`)));
    }
    drawn = id;
    markCurrent(pane, links.get(id));
    pane.markStop(links.get(id));
    if (links.has(id)) reveal(pane, links.get(id));
    return { id, filters: chosen };
  }
  return { node: el("div", null, bar.node, el("div", { class: `split ${kind}` }, pane, card)), show, card };
}
