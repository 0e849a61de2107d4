"use strict";
const { relations, graphs } = JSON.parse(document.getElementById("data").textContent);
const ROW = 22, INDENT = 12, CHARACTER = 7.25, LONGEST_LABEL = 40, WIDEST_ARC = 130;
const OFF_AT_FIRST = ["NextToken", "GuardedBy", "LastLexicalUse"];
const byId = (id) => document.getElementById(id);
const isOn = (name) => byId(`switch-${name}`).checked;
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
  for (const [parent, child] of graph.edges.ASTChild) children[parent].push(child);
  const rows = [], pending = graph.astSize ? [[0, 0]] : [];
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

function drawView(svg, rows, isAst) {
  svg.replaceChildren();
  const layers = relations.filter((relation) => relation.ast === isAst).map((one) => [one, add(svg, "g", { id: one.name })]);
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
    graph.edges[name].forEach(([from, to], index) => {
      const element = add(layer, "path", { class: "edge", stroke: colour, d: route(name, boxes[from], boxes[to]), ...tip });
      edgeElements.push({ name, from, to, element, position: name === "DataFlow" ? graph.positions[index] : null });
    });
  }
  svg.setAttribute("viewBox", `0 0 ${width + WIDEST_ARC} ${ROW * rows.length + 10}`);
}

function drawSource() {
  byId("source").replaceChildren();
  let number = graph.firstLine, line;
  const startLine = () => lineElements.set(number, (line = add(byId("source"), "div", { "data-line": number++ })));
  startLine();
  graph.pieces.forEach((piece, index) =>
    piece.split(/\r\n|\r|\n/).forEach((text, part) => {
      if (part) startLine();
      if (text) pieceElements.push({ start: graph.cuts[index], element: add(line, "span", { "data-start": graph.cuts[index] }, text) });
    }),
  );
}

// Selection

function sourceOf(node) {
  const [start, end] = graph.spans[node];
  if (start < 0) return lineElements.has(graph.lines[node]) ? [lineElements.get(graph.lines[node])] : [];
  return pieceElements.filter((piece) => start <= piece.start && piece.start < end).map((piece) => piece.element);
}

function narrowestAt(offset, first, last) {
  const size = (node) => graph.spans[node][1] - graph.spans[node][0];
  let best = null;
  for (let node = first; node < last; node++) {
    const [start, end] = graph.spans[node];
    if (start <= offset && offset < end && (best === null || size(node) <= size(best))) best = node;
  }
  return best;
}

function nodesAt(offset, line) {
  const all = graph.labels.length, token = narrowestAt(offset, 0, graph.astSize), step = narrowestAt(offset, graph.astSize, all);
  // Bytecode knows only lines, and LLVM only one token for each instruction.
  const steps = step !== null ? [step] : [...graph.lines.keys()].filter((node) => node >= graph.astSize && graph.lines[node] === line);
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
    element.classList.add("touching");
    if (name === "ASTChild" || name === "SequentialIR" || (from !== first && to !== first)) continue;
    const other = from === first ? to : from, operand = position === null ? "" : ` (operand ${position})`;
    const isToken = other >= graph.astSize || nodeElements[other].classList.contains("value");
    for (const one of [nodeElements[other], ...(isToken ? sourceOf(other) : [])]) one.classList.add("related");
    notes.push(`${name}${operand} ${from === first ? "→" : "←"} ${describe(other)}`);
  }
  for (const node of nodes) nodeElements[node].classList.add("selected");
  for (const element of nodes.length ? sourceOf(first) : []) {
    element.classList.remove("related");
    element.classList.add("selected");
  }
  byId("details").textContent = nodes.length ? [describe(first), ...notes].join("  ·  ") : "Click a token or a node.";
}

const describe = (node) => graph.labels[node] + (graph.lines[node] ? `, line ${graph.lines[node]}` : "");

function reveal(panes) {
  for (const pane of panes) byId(pane).querySelector(".selected")?.scrollIntoView({ block: "center", inline: "nearest" });
}

// Controls

function applyControls() {
  for (const { name } of relations) byId(name).style.display = isOn(name) ? "" : "none";
  for (const svg of [byId("ast"), byId("ir")]) svg.setAttribute("width", svg.viewBox.baseVal.width * byId("zoom").value);
  select(selection);
}

function show() {
  graph = graphs[byId("choice").selectedIndex];
  [boxes, nodeElements, edgeElements, pieceElements, lineElements, selection] = [[], [], [], [], new Map(), []];
  document.title = graph.title;
  byId("about").textContent = `${graph.labels.length} nodes, ${graph.route} route${graph.note ? ` (${graph.note})` : ""}`;
  for (const { name } of relations) byId(`count-${name}`).textContent = ` ${name} ${graph.edges[name].length}`;
  drawSource();
  drawView(byId("ast"), astRows(), true);
  drawView(byId("ir"), irRows(), false);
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
  select(target.dataset.start ? nodesAt(Number(target.dataset.start), Number(target.parentElement.dataset.line)) : []);
  reveal(["ast", "ir"]);
});
for (const pane of ["ast", "ir"]) {
  byId(pane).addEventListener("click", ({ target }) => {
    const node = target.closest(".node");
    select(node ? [Number(node.dataset.node)] : []);
    reveal(["source"]);
  });
}
show();
