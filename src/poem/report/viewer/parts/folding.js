// Which rows the two views show: the selection's neighbourhood, and what the reader has unfolded.
// A row is {node, depth, parent, hidden}, or in the IR view {fold, hidden} for a run of hidden nodes.

const SMALL_GRAPH = 250, MOST_NEIGHBOURS = 60, SMALL_SUBTREE = 40, UNFOLDED_AT_ONCE = 200, MOST_ROWS = 4000, CONTEXT = 3;

function nearest(nodes, distance) {
  return [...nodes].sort((a, b) => distance(a) - distance(b)).slice(0, MOST_NEIGHBOURS);
}

// The function around the selection, or else the file, as a range of AST nodes around it.
function wholeSyntax(graph, file, { syntax }) {
  const top = (syntax !== null && graph.functionAround(syntax)?.node) || graph.root(file);
  const first = Math.max(top, (syntax ?? top) - MOST_ROWS / 2);
  return range(first, Math.min(graph.lasts[top] + 1, first + MOST_ROWS));
}

function astRows(graph, file, selection, { whole, opened }) {
  const root = graph.root(file), { syntax } = selection;
  if (root === null) return [];
  const centre = syntax ?? root, shown = new Set([centre, ...graph.ancestors(centre)]);
  const show = (nodes) => nodes.forEach((node) => shown.add(node));
  if (whole || (syntax === null && graph.lasts[root] - root < SMALL_GRAPH)) show(wholeSyntax(graph, file, selection));
  show(graph.lasts[centre] - centre <= SMALL_SUBTREE ? range(centre, graph.lasts[centre] + 1) : graph.children(centre).slice(0, UNFOLDED_AT_ONCE));
  const siblings = centre === root ? [] : graph.children(graph.parents[centre]), place = siblings.indexOf(centre);
  show(siblings.slice(Math.max(place - CONTEXT, 0), place + CONTEXT + 1));
  for (const node of nearest([...selection.related].filter(graph.isSyntax), (node) => Math.abs(node - centre))) {
    show([node, graph.root(graph.fileOf[node]), graph.functionAround(node)?.node ?? node]);
  }
  for (const node of opened) show([node, ...graph.children(node).filter((child) => !shown.has(child)).slice(0, UNFOLDED_AT_ONCE)]);
  const above = [];
  return ascending(shown).map((node) => {
    while (above.length && !graph.holds(above.at(-1), node)) above.pop();
    const row = { node, depth: above.length, parent: above.at(-1), hidden: graph.children(node).filter((child) => !shown.has(child)).length };
    above.push(node);
    return row;
  });
}

// Where the IR view opens if the selection has no instructions: at the closest line.
function closestRank(graph, file, { node }) {
  const line = node === null ? 0 : graph.lines[node];
  let [best, least] = [0, Infinity];
  graph.irOrder.forEach((instruction, rank) => {
    const gap = graph.lines[instruction] - line, distance = node === null ? 0 : gap < 0 ? 0.5 - gap : gap;
    if (graph.fileOf[instruction] === file && distance < least) [best, least] = [rank, distance];
  });
  return best;
}

function irRows(graph, file, selection, { whole, opened }) {
  const { irOrder, irRanks } = graph, marked = selection.instructions.slice(0, UNFOLDED_AT_ONCE).map((node) => irRanks[node]);
  const centre = marked[0] ?? closestRank(graph, file, selection), shown = new Set();
  const show = (first, end) => range(Math.max(first, 0), Math.min(end, irOrder.length)).forEach((rank) => shown.add(rank));
  if (whole) show(centre - MOST_ROWS / 8, centre + MOST_ROWS / 8);
  if (irOrder.length <= SMALL_SUBTREE) show(0, irOrder.length);
  if (selection.node === null) show(centre, centre + UNFOLDED_AT_ONCE);
  for (const rank of [centre, ...marked]) show(rank - CONTEXT, rank + CONTEXT + 1);
  const neighbours = [...selection.related].filter((node) => !graph.isSyntax(node)).map((node) => irRanks[node]);
  for (const rank of nearest(neighbours, (rank) => Math.abs(rank - centre))) shown.add(rank);
  // A fold opens from both ends, but at the start and the end of the view only from the inside.
  for (const [first, end] of opened) {
    if (first) show(first, Math.min(end, first + SMALL_SUBTREE / 2));
    if (end < irOrder.length) show(Math.max(first, end - SMALL_SUBTREE / 2), end);
  }
  const rows = [];
  let next = 0;
  for (const rank of [...ascending(shown), irOrder.length]) {
    if (rank > next) rows.push(rank === next + 1 ? { node: irOrder[next] } : { fold: [next, rank], hidden: rank - next });
    if (rank < irOrder.length) rows.push({ node: irOrder[rank] });
    next = rank + 1;
  }
  return Object.assign(rows, { centre: irOrder[centre] });
}
