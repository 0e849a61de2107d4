// Finding files, functions and names in every graph of the page.

const MOST_MATCHES = 100;
const FILE = 0, FUNCTION = 0.1, OTHER_NAME = 0.5; // added to how well a name fits: 0 whole, 1 at its start, 2 within

// The first word must be in the name. Further words may also be in the signature, the function around or the path.
function matchesOf(query) {
  const [word, ...others] = query.toLowerCase().split(/[\s(),]+/).filter(Boolean), found = [], paths = new Set();
  if (!word) return found;
  const fit = (name) => ((name = name.toLowerCase()) === word ? 0 : name.startsWith(word) ? 1 : name.includes(word) ? 2 : -1);
  data.graphs.forEach(({ files }, graph) => files.forEach((file, index) => {
    const offer = (kind, rank, text, where, node) => {
      const all = `${text} ${where}`.toLowerCase();
      if (others.every((other) => all.includes(other))) found.push({ rank: rank + kind, text, where, graph, file: index, node });
    };
    const fitOf = (name, whole) => (fit(name) < 0 && fit(whole) >= 0 ? 2 : fit(name));
    if (!paths.has(file.path) && fit(file.path) >= 0) offer(FILE, fitOf(baseName(file), file.path), baseName(file), `file ${file.path}`, null);
    paths.add(file.path);
    for (const [name, signature, node, line] of file.functions) {
      const rank = fitOf(name, signature.split("(")[0]);
      if (rank >= 0) offer(FUNCTION, rank, signature, `function, ${file.path}:${line}`, node);
    }
    for (const [name, places] of file.names) {
      const rank = fit(name);
      for (let at = 0; rank >= 0 && at < places.length; at += 2) {
        const around = functionAt(file, places[at]);
        if (around?.name !== name) offer(OTHER_NAME, rank, name, `${around ? `in ${around.name}, ` : ""}${file.path}:${places[at + 1]}`, places[at]);
      }
    }
  }));
  const isAway = (match) => match.graph !== state.graph || match.file !== state.file;
  return found.sort((a, b) => a.rank - b.rank || isAway(a) - isAway(b));
}

function showMatches() {
  const query = byId("search").value, matches = matchesOf(query), list = byId("results");
  list.replaceChildren();
  matches.slice(0, MOST_MATCHES).forEach((match, index) => {
    const entry = add(list, "a", { class: "entry", id: `match-${index}`, role: "option", tabindex: -1, href: addressOf(match), title: match.text });
    add(entry, "code", {}, match.text);
    add(entry, "small", {}, match.where);
  });
  if (!matches.length) add(list, "small", {}, "Nothing has that name.");
  if (matches.length > MOST_MATCHES) add(list, "small", {}, `${MOST_MATCHES} of ${matches.length.toLocaleString("en")}. Add a word from the function or the path to narrow them.`);
  openMatches(Boolean(query.trim()));
  chooseMatch(byId("match-0"));
}

function openMatches(isOpen) {
  byId("results").hidden = !isOpen;
  byId("search").ariaExpanded = isOpen;
}

const chosenMatch = () => byId("results").querySelector("[aria-selected=true]");

function chooseMatch(entry) {
  if (!entry?.matches(".entry")) return;
  chosenMatch()?.removeAttribute("aria-selected");
  entry.ariaSelected = true;
  entry.scrollIntoView({ block: "nearest" });
  byId("search").setAttribute("aria-activedescendant", entry.id);
}

function setUpSearch() {
  const box = byId("search");
  for (const type of ["input", "focus"]) box.addEventListener(type, showMatches);
  box.addEventListener("blur", () => openMatches(false));
  byId("results").addEventListener("mousedown", (event) => event.preventDefault()); // the box keeps the focus until the click
  byId("results").addEventListener("click", () => focusPane("source"));
  box.addEventListener("keydown", (event) => {
    const act = {
      ArrowDown: () => chooseMatch(chosenMatch()?.nextSibling),
      ArrowUp: () => chooseMatch(chosenMatch()?.previousSibling),
      Enter: () => chosenMatch()?.click(),
      Escape: () => focusPane("source"),
    }[event.key];
    if (act) event.preventDefault();
    act?.();
  });
}
