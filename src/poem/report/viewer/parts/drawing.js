// Rows and edges as SVG. Each node has a row, so that both views read from top to bottom like the source.

const ROW = 22, INDENT = 10, CHARACTER = 7.25, LONGEST_LABEL = 28, WIDEST_ARC = 90, GUTTER = 44;
const COLOURS = Object.fromEntries(data.relations.map(({ name, colour }) => [name, colour]));

// What the label leaves out: the name behind `local`, or a function's or file's.
function nameOf(graph, node) {
  if (!graph.isSyntax(node)) return "";
  if (graph.parents[node] < 0) return graph.files.length > 1 ? baseName(graph.files[graph.fileOf[node]]) : "";
  const around = graph.functionAround(node);
  if (around?.node === node) return around.name;
  return graph.isToken(node) && ["local", "param", "function", "label"].includes(graph.label(node)) && graph.text(node) !== graph.label(node) ? graph.text(node) : "";
}

function addBox(parent, attributes, x, y, text, faint = "") {
  const element = add(parent, "g", attributes), width = 10 + CHARACTER * (text + faint).length;
  add(element, "rect", { x, y: y - 9, width, height: 18, rx: 4 });
  add(add(element, "text", { x: x + 5, y: y + 4 }, text), "tspan", { class: "faint" }, faint);
  return { element, x, y, width };
}

function drawRow(layer, graph, selection, row, index, id) {
  const { node, depth, hidden } = row, y = 16 + ROW * index, x = GUTTER + (depth === undefined ? 30 : INDENT * depth);
  const attributes = { id: `${id}-${index}`, role: "option", "data-row": index };
  if (node === undefined) return addBox(layer, { ...attributes, class: "fold" }, x, y, `⋯ ${hidden.toLocaleString("en")} more`);
  const isValue = graph.isSyntax(node) ? graph.isToken(node) : !graph.isInstruction[node], mark = markOf(selection, node);
  const name = shortened(nameOf(graph, node), LONGEST_LABEL);
  Object.assign(attributes, { class: `node ${isValue ? "value" : ""} ${mark}`, "aria-selected": mark === "selected", "data-node": node });
  const box = addBox(layer, attributes, x, y, shortened(graph.label(node), LONGEST_LABEL), name && ` ${name}`);
  add(box.element, "title", {}, graph.isSyntax(node) ? graph.text(node) || graph.label(node) : graph.label(node));
  if (hidden) box.width += 4 + addBox(layer, { class: "fold", "data-row": index }, x + box.width + 4, y, `+${hidden}`).width;
  return box;
}

function route(relation, from, to) {
  if (relation === "ASTChild") return `M${from.x + 4},${from.y + 9}V${to.y}H${to.x}`;
  if (relation === "SequentialIR") return `M${from.x + 8},${from.y + 9}V${to.y - 9}`;
  const reach = Math.min(WIDEST_ARC, 18 + 3 * Math.sqrt(Math.abs(to.y - from.y))), loop = from === to ? 12 : 0;
  const onLeft = relation === "ControlFlow", [start, end] = onLeft ? [from.x, to.x] : [from.x + from.width, to.x + to.width];
  const apart = 7 * (Object.keys(COLOURS).indexOf(relation) % 4); // two relations may join the same nodes
  const bend = onLeft ? start - 0.5 * reach : Math.max(start, end) + reach + apart;
  return `M${start},${from.y}C${bend},${from.y - loop} ${bend},${to.y + loop} ${end},${to.y}`;
}

// The selection's edges go around the boxes. Those of one relation and direction share a lane.
function lanesOf(edges, boxes, { node, syntax, instructions }) {
  const groups = new Map(), lanes = new Map();
  for (const edge of edges) {
    if (edge.relation === "ControlFlow" || edge.from === edge.to || !boxes.has(edge.from) || !boxes.has(edge.to)) continue;
    addTo(groups, `${edge.relation} ${[node, syntax, ...instructions].includes(edge.from) && edge.from}`, edge);
  }
  const ends = [...groups.values()].flat().flatMap(({ from, to }) => [boxes.get(from).y, boxes.get(to).y]);
  const [top, bottom] = [Math.min(...ends), Math.max(...ends)];
  let x = 8 + Math.max(...[...boxes.values()].filter(({ y }) => top <= y && y <= bottom).map((box) => box.x + box.width));
  for (const group of groups.values()) {
    x += 8;
    for (const edge of group) lanes.set(edge, x);
  }
  return lanes;
}

// An edge leaves below the middle of a box and arrives above it.
function routeByLane(from, to, x) {
  const [start, end] = [from.y + 3, to.y - 3], turn = 6 * Math.sign(end - start);
  return `M${from.x + from.width},${start}H${x - 6}q6,0 6,${turn}V${end - turn}q0,${turn} -6,${turn}H${to.x + to.width}`;
}

// Sets each row's `box`, and gives the size of the drawing.
function draw(svg, id, graph, selection, rows, withEveryEdge) {
  svg.replaceChildren();
  const [edgeLayer, nodeLayer] = [add(svg, "g"), add(svg, "g")], boxes = new Map();
  let [width, lastLine] = [0, 0];
  rows.forEach((row, index) => {
    row.box = drawRow(nodeLayer, graph, selection, row, index, id);
    width = Math.max(width, row.box.x + row.box.width);
    if (row.node === undefined) return;
    boxes.set(row.node, row.box);
    const line = graph.lines[row.node];
    if (line && line !== lastLine) add(nodeLayer, "text", { class: "faint", x: GUTTER - 6, y: row.box.y + 4, "text-anchor": "end" }, (lastLine = line));
  });
  for (const [relation, fill] of Object.entries(COLOURS)) {
    const marker = { id: `${id}-${relation}`, viewBox: "0 0 6 6", refX: 6, refY: 3, markerWidth: 8, markerHeight: 8, markerUnits: "userSpaceOnUse", orient: "auto" };
    add(add(edgeLayer, "marker", marker), "path", { d: "M0,0L6,3L0,6z", fill });
  }
  const lanes = lanesOf(selection.edges, boxes, selection);
  const addEdge = (edge, kind = "") => {
    const { relation, from, to } = edge;
    if (!boxes.has(from) || !boxes.has(to) || !selection.on.includes(relation)) return;
    const tip = STRUCTURE.includes(relation) ? {} : { "marker-end": `url(#${id}-${relation})` };
    const d = lanes.has(edge) ? routeByLane(boxes.get(from), boxes.get(to), lanes.get(edge)) : route(relation, boxes.get(from), boxes.get(to));
    add(edgeLayer, "path", { class: `edge ${relation} ${kind}`, stroke: COLOURS[relation], d, ...tip });
  };
  for (const { node, parent } of rows) addEdge({ relation: "ASTChild", from: parent, to: node }, graph.parents[node] === parent ? "" : "shortened");
  const others = withEveryEdge ? selection.on.filter((name) => !STRUCTURE.includes(name)) : [];
  const keyOf = ({ relation, index }) => `${relation} ${index}`, touching = new Set(selection.edges.map(keyOf));
  for (const edge of graph.edgesAt(boxes.keys(), ["SequentialIR", ...others])) if (!touching.has(keyOf(edge))) addEdge(edge);
  for (const edge of selection.edges) addEdge(edge, "touching");
  return [Math.max(width + WIDEST_ARC, ...lanes.values()) + 4, ROW * rows.length + 12];
}
