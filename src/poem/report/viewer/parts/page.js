// The page's state, which the address holds so that Back and links restore it, and its controls.

const OFF_AT_FIRST = data.relations.filter(({ on }) => !on).map(({ name }) => name);
const hasModifier = (event) => event.ctrlKey || event.metaKey || event.altKey;
const source = new SourcePane(), views = [new ViewPane("ast", "AST", astRows), new ViewPane("ir", "IR", irRows)];
const panes = [source, ...views];
let state = { graph: 0, file: 0, node: null, off: OFF_AT_FIRST }, graph, latestVisit = 0;

function stateAt(address) {
  const parts = new URLSearchParams(address.slice(1));
  const below = (name, limit) => (/^\d+$/.test(parts.get(name)) && parts.get(name) < limit ? Number(parts.get(name)) : null);
  const number = below("graph", data.graphs.length) ?? 0;
  const off = parts.has("off") ? parts.get("off").split(".").filter(Boolean) : OFF_AT_FIRST;
  return { graph: number, file: below("file", data.graphs[number].files.length) ?? 0, node: below("node", Infinity), off };
}

// What the address leaves out. It is kept with each entry of the history.
const layout = () => panes.map(({ element, scale, folds }) => ({ scale, folds, scroll: [element.scrollLeft, element.scrollTop] }));

// `from` is the pane in which the reader chose, which stays still. `restored` is a `layout()`.
async function show(next, { from, restored, keepsPlace } = {}) {
  const visit = ++latestVisit, isSamePlace = next.graph === state.graph && next.node === state.node && next.file === state.file;
  if (graph?.number !== next.graph) {
    document.body.ariaBusy = true;
    const opened = await Graph.open(next.graph);
    if (visit !== latestVisit) return;
    graph = opened;
  }
  const node = next.node !== null && next.node < graph.size ? next.node : null;
  state = { ...next, node, file: node === null ? next.file : graph.fileOf[node] };
  const selection = selectionOf(graph, node, state.off);
  source.show(graph, state.file, selection);
  views.forEach((view, index) => {
    if (restored) ({ scale: view.scale, folds: view.folds } = restored[index + 1]);
    else if (!isSamePlace) view.folds = { whole: view.folds.whole && view.graph === graph, opened: [] };
    view.show(graph, state.file, selection, view === from ? node : keepsPlace ? view.rows[view.cursor]?.node : undefined);
  });
  panes.forEach((pane, index) => {
    if (restored) pane.element.scrollTo(...restored[index].scroll);
    else if (pane !== from && !keepsPlace) pane.reveal();
  });
  source.paint();
  const hadFocus = byId("selection").parentElement.contains(document.activeElement);
  showDetails(graph, selection);
  if (hadFocus) focusPane(document.body.dataset.pane);
  showControls();
  document.body.ariaBusy = false;
}

function go(next, { replace, ...options } = {}) {
  const address = addressOf(next, next.off), isNew = !replace && address !== addressOf(state);
  if (isNew) history.replaceState(layout(), "");
  show(next, options);
  history[isNew ? "pushState" : "replaceState"](null, "", location.href.split("#")[0] + address);
}

function select(node, options) {
  go({ ...state, node }, options);
}

function showControls() {
  byId("choice").value = `${state.graph} ${state.file}`;
  document.title = byId("choice").selectedOptions[0].text;
  byId("about").textContent = byId("about").title = data.graphs[state.graph].about;
  for (const { name } of data.relations) {
    byId(`switch-${name}`).checked = !state.off.includes(name);
    byId(`count-${name}`).textContent = ` ${counted(graph.edges.get(name)?.[0].length ?? 0, "edge")}`;
  }
}

// On a narrow screen, only this pane is shown.
function showPane(id) {
  document.body.dataset.pane = id;
  for (const button of document.querySelectorAll("nav button")) button.ariaPressed = button.dataset.pane === id;
}

function focusPane(id) {
  showPane(id);
  byId(id).focus({ preventScroll: true });
}

function follow(direction) {
  const entries = byId(direction).querySelectorAll(".entry");
  if (entries.length === 1) entries[0].click();
  else entries[0]?.focus();
}

function zoom(factor) {
  const focused = views.filter(({ element }) => element === document.activeElement);
  for (const view of focused.length ? focused : views) view.zoom(factor);
}

function escape() {
  const menu = document.querySelector("details[open]");
  if (!menu) return select(null, { from: source });
  menu.open = false;
  menu.firstElementChild.focus();
}

const KEYS = {
  "/": () => (byId("search").focus(), byId("search").select()),
  1: () => focusPane("source"),
  2: () => focusPane("ast"),
  3: () => focusPane("ir"),
  u: () => byId("wider")?.click(),
  n: () => byId("next")?.click(),
  p: () => byId("previous")?.click(),
  f: () => follow("forward"),
  b: () => follow("back"),
  "+": () => zoom(1.25),
  "=": () => zoom(1.25),
  "-": () => zoom(0.8),
  Escape: escape,
};

function addChoices() {
  let group, lastFolder;
  data.graphs.forEach((entry, number) => entry.files.forEach((file, index) => {
    const [, signature = entry.function] = file.functions[0] ?? [];
    const title = entry.function ? `${baseName(file)}${file.text && `:${file.firstLine}`}: ${shortened(signature, 100)}` : baseName(file);
    const folder = file.path.slice(0, -baseName(file).length);
    if (folder !== lastFolder) group = add(byId("choice"), "optgroup", { label: (lastFolder = folder) || "./" });
    add(group, "option", { value: `${number} ${index}` }, title);
  }));
  byId("choice").addEventListener("change", ({ target }) => {
    const [number, file] = target.value.split(" ").map(Number);
    go({ ...state, graph: number, file, node: null });
  });
}

function addSwitches() {
  for (const { name, colour, meaning } of data.relations) {
    const label = add(byId("switches"), "label");
    add(label, "input", { type: "checkbox", id: `switch-${name}` });
    add(label, "b", { style: `border-color: ${colour}` }, name);
    add(add(label, "span", {}, meaning), "small", { id: `count-${name}` });
  }
  byId("switches").addEventListener("change", () => {
    const off = data.relations.map(({ name }) => name).filter((name) => !byId(`switch-${name}`).checked);
    go({ ...state, off }, { replace: true, keepsPlace: true });
  });
}

function addLeftOut() {
  const [summary, list] = byId("left-out").children;
  byId("left-out").hidden = !data.leftOut.length;
  summary.append(`${counted(data.leftOut.length, "graph")} left out`);
  for (const text of [`These do not fit, since ${data.limits}:`, ...data.leftOut]) add(list, "div", {}, text);
}

addChoices();
addSwitches();
addLeftOut();
setUpSearch();
showPane("source");
for (const button of document.querySelectorAll("nav button")) button.addEventListener("click", () => focusPane(button.dataset.pane));
for (const { element } of panes) element.addEventListener("focus", () => showPane(element.id));
document.addEventListener("pointerdown", ({ target }) => {
  for (const menu of document.querySelectorAll("details[open]")) menu.open = menu.contains(target);
});
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link || hasModifier(event) || event.shiftKey) return;
  event.preventDefault();
  go(stateAt(link.hash));
});
document.addEventListener("keydown", (event) => {
  if (!graph || hasModifier(event) || event.target.matches("#search, select") || !Object.hasOwn(KEYS, event.key)) return;
  event.preventDefault();
  KEYS[event.key]();
});
addEventListener("popstate", () => show(stateAt(location.hash), { restored: history.state }));
show(stateAt(location.hash));
