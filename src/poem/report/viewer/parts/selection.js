// What a selected node marks in the three panes.

const STRUCTURE = ["ASTChild", "SequentialIR", "Origin"]; // these make no node a neighbour
const MOST_INSTRUCTIONS_WITH_EDGES = 8;

function selectionOf(graph, node, off) {
  const on = data.relations.map(({ name }) => name).filter((name) => !off.includes(name));
  const selection = { node, on, syntax: null, instructions: [], uses: new Set(), edges: [], related: new Set() };
  if (node === null) return selection;
  const crosses = !off.includes("Origin");
  if (graph.isSyntax(node)) [selection.syntax, selection.instructions] = [node, crosses ? graph.instructionsOf(node) : []];
  else [selection.syntax, selection.instructions] = [crosses && graph.origins[node] >= 0 ? graph.origins[node] : null, [node]];
  if (graph.isSyntax(node)) selection.uses = new Set(graph.uses(node));
  const { syntax, instructions } = selection;
  const centres = [...(syntax === null ? [] : [syntax]), ...(instructions.length <= MOST_INSTRUCTIONS_WITH_EDGES ? instructions : [])];
  selection.edges = graph.edgesAt(centres, on.filter((name) => !STRUCTURE.includes(name)));
  selection.related = new Set(selection.edges.flatMap(({ from, to }) => [from, to]));
  return selection;
}

function markOf(selection, node) {
  if (node === selection.syntax || selection.instructions.includes(node)) return "selected";
  return selection.uses.has(node) ? "use" : selection.related.has(node) ? "related" : "";
}
