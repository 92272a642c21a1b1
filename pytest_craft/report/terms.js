// What the page's words mean. terms.json has, for each scope, a key's explanation, or its label and its explanation.

function term(scope, key) {
  const terms = Object.hasOwn(DATA.terms, scope) ? DATA.terms[scope] : {};
  if (!Object.hasOwn(terms, key)) return null;
  const [label, meaning] = Array.isArray(terms[key]) ? terms[key] : [key, terms[key]];
  return { label, meaning };
}

function termCell(scope, key) {
  const { label, meaning } = term(scope, key) ?? { label: key };
  return el("td", { class: "term" }, label, meaning && el("small", { class: "soft" }, meaning));
}

function explained(scope, key, kind = "") {
  const found = term(scope, key);
  return found && el("p", { class: "soft" }, tag(key, kind), " ", found.meaning);
}

// Searches find a target by any name of its framework.
const namesOf = (target) => (Object.hasOwn(DATA.names, target) ? DATA.names[target] : target);
const pairText = (item) => item.pair.split(":").map(namesOf).join(" ");
