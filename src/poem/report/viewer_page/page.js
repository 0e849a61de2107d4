"use strict";
const { relations, graphs } = JSON.parse(document.getElementById("data").textContent);
const ROW = 22, INDENT = 12, CHARACTER = 7.25, LONGEST_LABEL = 40, WIDEST_ARC = 130;
const OFF_AT_FIRST = ["NextToken", "GuardedBy", "LastLexicalUse"];
const MARKED_WHOLE = ["Memory", "Call", "TrueBranch", "FalseBranch"]; // the others mark only tokens in the source
const byId = (id) => document.getElementById(id);
const isOn = (name) => byId(`switch-${name}`).checked;
const edgesOf = (name) => graph.edges[name] ?? [];
const operandOf = (name, index) => (name === "DataFlow" ? graph.positions[index] : null);
let graph, boxes, nodeElements, edgeElements, pieceElements, lineElements, selection;

function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  parent.append(element);
  return element;
}

// Layout: one row for each node, so that both views read from top to bottom like the source.

function astRows() {
  const children = Array.from({ length: graph.astSize }, () => []);
  const roots = new Set(children.keys()); // one for each file
  for (const [parent, child] of graph.edges.ASTChild) {
    children[parent].push(child);
    roots.delete(child);
  }
  const rows = [], pending = [...roots].reverse().map((root) => [root, 0]);
  while (pending.length) {
    const [node, depth] = pending.pop();
    rows.push({ node, x: 10 + INDENT * depth, value: !children[node].length });
    children[node].sort((a, b) => graph.spans[b][0] - graph.spans[a][0]);
    for (const child of children[node]) pending.push([child, depth + 1]);
  }
  return rows;
}

function irRows() {
  const instructions = new Set([...graph.edges.SequentialIR, ...graph.edges.ControlFlow].flat());
  const next = new Map(graph.edges.SequentialIR), inner = new Set(next.values()), operands = new Map();
  for (const [value, user] of graph.edges.DataFlow) {
    instructions.add(user);
    if (!operands.has(user)) operands.set(user, []);
    operands.get(user).push(value);
  }
  const rows = new Map();
  const place = (node) => rows.has(node) || rows.set(node, { node, x: 70, value: !instructions.has(node) });
  for (let first = graph.astSize; first < graph.labels.length; first++) {
    for (let node = inner.has(first) ? undefined : first; node !== undefined; node = next.get(node)) {
      for (const value of operands.get(node) ?? []) if (!instructions.has(value)) place(value);
      place(node);
    }
  }
  return [...rows.values()];
}

function route(name, from, to) {
  if (name === "ASTChild") return `M${from.x + 5},${from.y + 9}V${to.y}H${to.x}`;
  if (name === "SequentialIR") return `M${from.x + 8},${from.y + 9}V${to.y - 9}`;
  const reach = Math.min(WIDEST_ARC, 18 + 3.2 * Math.sqrt(Math.abs(to.y - from.y))), loop = from === to ? 12 : 0;
  const onLeft = name === "ControlFlow";
  const [start, end] = onLeft ? [from.x, to.x] : [from.x + from.width, to.x + to.width];
  const bend = onLeft ? start - 0.65 * reach : Math.max(start, end) + reach;
  return `M${start},${from.y}C${bend},${from.y - loop} ${bend},${to.y + loop} ${end},${to.y}`;
}

function drawView(svg, rows) {
  svg.replaceChildren();
  const layers = relations.filter(({ views }) => views.every((view) => view === svg.id)).map((one) => [one, add(svg, "g", { id: one.name })]);
  let width = 0;
  rows.forEach(({ node, x, value }, row) => {
    const label = graph.labels[node], text = label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL)}…` : label;
    const box = (boxes[node] = { x, y: 14 + ROW * row, width: 10 + CHARACTER * text.length });
    const element = (nodeElements[node] = add(svg, "g", { class: value ? "node value" : "node", "data-node": node }));
    add(element, "rect", { x, y: box.y - 9, width: box.width, height: 18, rx: 4 });
    add(element, "text", { x: x + 5, y: box.y + 4 }, text);
    add(element, "title", {}, label);
    width = Math.max(width, x + box.width);
  });
  for (const [{ name, colour }, layer] of layers) {
    const marker = { id: `tip-${name}`, viewBox: "0 0 6 6", refX: 6, refY: 3, markerWidth: 7, markerHeight: 7 };
    add(add(layer, "marker", { ...marker, markerUnits: "userSpaceOnUse", orient: "auto" }), "path", { d: "M0,0L6,3L0,6z", fill: colour });
    const tip = name === "ASTChild" || name === "SequentialIR" ? {} : { "marker-end": `url(#tip-${name})` };
    edgesOf(name).forEach(([from, to], index) => {
      const element = add(layer, "path", { class: "edge", stroke: colour, d: route(name, boxes[from], boxes[to]), ...tip });
      edgeElements.push({ name, from, to, element, position: operandOf(name, index) });
    });
  }
  svg.setAttribute("viewBox", `0 0 ${width + WIDEST_ARC} ${ROW * rows.length + 10}`);
}

function drawSource() {
  byId("source").replaceChildren();
  graph.files.forEach(drawFile);
}

function drawFile({ path, firstLine, cuts, pieces }, file) {
  if (graph.files.length > 1) add(byId("source"), "h2", {}, path);
  const lines = (lineElements[file] = new Map()), spans = (pieceElements[file] = []);
  let number = firstLine, line;
  const startLine = () => lines.set(number, (line = add(byId("source"), "div", { "data-file": file, "data-line": number++ })));
  startLine();
  pieces.forEach((piece, index) =>
    piece.split(/\r\n|\r|\n/).forEach((text, part) => {
      if (part) startLine();
      if (text) spans.push({ start: cuts[index], element: add(line, "span", { "data-start": cuts[index] }, text) });
    }),
  );
}

// Selection

function sourceOf(node) {
  const [start, end] = graph.spans[node], file = graph.fileOf[node], line = lineElements[file].get(graph.lines[node]);
  if (start < 0) return line ? [line] : [];
  return pieceElements[file].filter((piece) => start <= piece.start && piece.start < end).map((piece) => piece.element);
}

function narrowestAt(offset, nodes) {
  const size = (node) => graph.spans[node][1] - graph.spans[node][0];
  let best = null;
  for (const node of nodes) {
    const [start, end] = graph.spans[node];
    if (start <= offset && offset < end && (best === null || size(node) <= size(best))) best = node;
  }
  return best;
}

function nodesAt(file, offset, line) {
  const own = [...graph.fileOf.keys()].filter((node) => graph.fileOf[node] === file), ir = own.filter((node) => node >= graph.astSize);
  const token = narrowestAt(offset, own.filter((node) => node < graph.astSize)), step = narrowestAt(offset, ir);
  // Bytecode knows only lines, and LLVM only one token for each instruction.
  const steps = step !== null ? [step] : ir.filter((node) => graph.lines[node] === line);
  return token === null ? steps : [token, ...steps];
}

function select(nodes) {
  selection = nodes;
  for (const name of ["selected", "related", "touching"]) {
    for (const element of document.querySelectorAll(`.${name}`)) element.classList.remove(name);
  }
  document.body.classList.toggle("focused", nodes.length > 0);
  const [first] = nodes, notes = [];
  for (const { name, from, to, element, position } of edgeElements) {
    if (!isOn(name) || !(nodes.includes(from) || nodes.includes(to))) continue;
    element?.classList.add("touching");
    if (name === "ASTChild" || name === "SequentialIR" || (from !== first && to !== first)) continue;
    const other = from === first ? to : from, operand = position === null ? "" : ` (operand ${position})`;
    const isMarked = other >= graph.astSize || nodeElements[other].classList.contains("value") || MARKED_WHOLE.includes(name);
    for (const one of [nodeElements[other], ...(isMarked ? sourceOf(other) : [])]) one.classList.add("related");
    notes.push(`${name}${operand} ${from === first ? "→" : "←"} ${describe(other)}`);
  }
  for (const node of nodes) nodeElements[node].classList.add("selected");
  for (const element of nodes.length ? sourceOf(first) : []) {
    element.classList.remove("related");
    element.classList.add("selected");
  }
  byId("details").textContent = nodes.length ? [describe(first), ...notes].join("  ·  ") : "Click a token or a node.";
}

function describe(node) {
  const path = graph.files.length > 1 && graph.files[graph.fileOf[node]].path;
  return [graph.labels[node], path, graph.lines[node] && `line ${graph.lines[node]}`].filter(Boolean).join(", ");
}

function reveal(panes) {
  for (const pane of panes) byId(pane).querySelector(".selected")?.scrollIntoView({ block: "center", inline: "nearest" });
}

// Controls

function applyControls() {
  for (const layer of document.querySelectorAll("svg > g[id]")) layer.style.display = isOn(layer.id) ? "" : "none";
  for (const svg of [byId("ast"), byId("ir")]) svg.setAttribute("width", svg.viewBox.baseVal.width * byId("zoom").value);
  select(selection);
}

function show() {
  graph = graphs[byId("choice").selectedIndex];
  [boxes, nodeElements, edgeElements, pieceElements, lineElements, selection] = [[], [], [], [], [], []];
  document.title = graph.title;
  byId("about").textContent = `${graph.labels.length} nodes, ${graph.route} route${graph.note ? ` (${graph.note})` : ""}`;
  for (const { name } of relations) byId(`count-${name}`).textContent = ` ${name} ${edgesOf(name).length}`;
  drawSource();
  drawView(byId("ast"), astRows());
  drawView(byId("ir"), irRows());
  // These cross from one pane to the other, so they show only as marks on a selection.
  for (const [from, to] of edgesOf("Origin")) edgeElements.push({ name: "Origin", from, to, position: null });
  applyControls();
}

for (const { title } of graphs) add(byId("choice"), "option", {}, title);
for (const { name, colour } of relations) {
  const label = add(byId("switches"), "label", { style: `border-color: ${colour}` });
  add(label, "input", { type: "checkbox", id: `switch-${name}` }).checked = !OFF_AT_FIRST.includes(name);
  add(label, "span", { id: `count-${name}` });
}
byId("choice").addEventListener("change", show);
byId("switches").addEventListener("change", applyControls);
byId("zoom").addEventListener("input", applyControls);
byId("source").addEventListener("click", ({ target }) => {
  const { file, line } = target.parentElement.dataset;
  select(target.dataset.start ? nodesAt(Number(file), Number(target.dataset.start), Number(line)) : []);
  reveal(["ast", "ir"]);
});
for (const pane of ["ast", "ir"]) {
  byId(pane).addEventListener("click", ({ target }) => {
    const node = target.closest(".node");
    select(node ? [Number(node.dataset.node)] : []);
    reveal(["source"]);
    byId(pane === "ast" ? "ir" : "ast").querySelector(".related")?.scrollIntoView({ block: "center" });
  });
}
show();
