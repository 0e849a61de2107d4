// The panel below the panes: what is selected, where its value comes from and goes, and its edges.

const MOST_ENTRIES = 300;
const ROLES = { local: "local variable", param: "parameter" };

// Its line, with its own text marked if its graph is the open one.
function addQuote(parent, graph, { graph: number, file: index, node, line }) {
  const file = data.graphs[number].files[index], text = lineText(file, line), code = add(parent, "code");
  if (number !== graph.number) return code.append(shortened(text.trim(), 200));
  if (!graph.isSyntax(node) || !text) return code.append(graph.label(node));
  const [start, end] = [graph.starts[node], graph.ends[node]].map((offset) => offset - linesOf(file).starts[line - file.firstLine]);
  const before = text.slice(0, start).trimStart();
  code.append(before.length > 24 ? `…${before.slice(-22)}` : before);
  add(code, "mark", {}, shortened(text.slice(start, end), 200));
  code.append(shortened(text.slice(end), 200));
}

// As much as differs from the selection's.
function whereIs(graph, place) {
  const file = data.graphs[place.graph].files[place.file], here = graph.files[state.file];
  const around = place.graph === graph.number ? graph.functionAround(place.node) : functionAt(file, place.node);
  const isElsewhere = around && (file !== here || !graph.holds(around.node, state.node));
  return [isElsewhere && around.name, `${file.path === here.path ? "" : `${baseName(file)}:`}${place.line || ""}`].filter(Boolean).join(" ");
}

function addList(id, title, items, addItem) {
  add(byId(id), "h3", {}, `${title} (${items.length.toLocaleString("en")})`);
  for (const item of items.slice(0, MOST_ENTRIES)) addItem(item);
  if (items.length > MOST_ENTRIES) add(byId(id), "p", {}, `The first ${MOST_ENTRIES} are listed.`);
}

function addEntry(id, graph, place, lead) {
  const entry = add(byId(id), "a", { class: "entry", href: addressOf(place) }), first = add(entry, "small");
  lead?.(first);
  first.append(whereIs(graph, place));
  addQuote(entry, graph, place);
}

// The functions on the page that have the selected name.
function definitionsOf(graph, node) {
  const name = graph.text(node), found = [];
  data.graphs.forEach(({ files }, number) => files.forEach((file, index) => {
    for (const [own, signature, node, line] of file.functions) if (own === name) found.push({ graph: number, file: index, node, line, signature });
  }));
  return [...found.filter((place) => place.graph === graph.number), ...found.filter((place) => place.graph !== graph.number)];
}

function addFunctions(title, places) {
  if (!places.length) return;
  addList("functions", title, places, (place) => {
    const entry = add(byId("functions"), "a", { class: "entry", href: addressOf(place), title: place.signature });
    add(entry, "small", {}, `${baseName(data.graphs[place.graph].files[place.file])}:${place.line}`);
    add(entry, "code", {}, place.signature);
  });
}

function describeSelection(graph, { node, uses }) {
  const line = byId("selection"), label = graph.label(node), text = (graph.isSyntax(node) && graph.text(node)) || label;
  const kind = !graph.isSyntax(node) ? "IR" : graph.isVariable(node) ? (ROLES[label] ?? "variable") : !graph.isToken(node) || label === "function" ? label : "token";
  add(line, "code", {}, shortened(text, 60));
  add(line, "span", {}, [kind, graph.lines[node] && `line ${graph.lines[node]}`].filter(Boolean).join(", "));
  const all = [...uses], place = all.indexOf(node);
  const addLink = (id, text, to) => add(line, "a", { id, href: addressOf(graph.place(to)) }, text);
  if (place >= 0) add(line, "span", { id: "uses" }, `use ${place + 1} of ${all.length}`);
  if (all.length > 1) addLink("previous", "‹ previous", all.at(place - 1));
  if (all.length > 1) addLink("next", "next ›", all[(place + 1) % all.length]);
  if (graph.parents[node] >= 0) addLink("wider", "widen", graph.parents[node]);
}

function showDetails(graph, selection) {
  const { node, syntax } = selection;
  for (const id of ["selection", "functions", "back", "forward", "edges"]) byId(id).replaceChildren();
  if (node === null) {
    byId("selection").append("Select a token or a node to see its uses, its instructions and where its value goes.");
    return addFunctions("Functions", graph.files[state.file].functions.map(([, signature, node, line]) => ({ ...graph.place(node), signature, line })));
  }
  describeSelection(graph, selection);
  const value = syntax === null ? null : valueAt(graph, syntax);
  for (const [direction, title] of value === null ? [] : [["back", "Value comes from"], ["forward", "Value goes to"]]) {
    const steps = stepsFrom(graph, value, direction);
    addList(direction, title, steps, (place) => addEntry(direction, graph, place));
    if (!steps.length && !graph.isExtended) add(byId(direction), "p", {}, "With --relations extended, values are also followed through memory.");
  }
  const definitions = graph.isToken(node) && !graph.isVariable(node) ? definitionsOf(graph, node) : [];
  addFunctions("Functions of this name", definitions);
  const edges = selection.edges.filter(({ from, to }) => [from, to].some((end) => end === node || end === syntax));
  if (!edges.length) return;
  addList("edges", "Edges", edges, ({ relation, from, to, index }) => {
    const leaves = from === node || from === syntax, operand = relation === "DataFlow" ? ` (operand ${graph.operands[index]})` : "";
    const lead = (parent) => add(parent, "b", { style: `border-color: ${COLOURS[relation]}` }, `${relation}${operand} ${leaves ? "→" : "←"} `);
    addEntry("edges", graph, graph.place(leaves ? to : from), lead);
  });
}
