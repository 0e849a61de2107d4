// Following a value, one step at a time.

function flowOf(graph) {
  if (graph.flow) return graph.flow;
  const flow = { forward: new Map(), back: new Map(), stops: new Set(graph.stops) };
  const join = (from, to) => (addTo(flow.forward, from, to), addTo(flow.back, to, from));
  graph.each("Value", join);
  for (const relation of ["Memory", "Call"]) graph.each(relation, (from, to) => (join(from, to), flow.stops.add(from).add(to)));
  // A link's far end is a whole place, since it may lie in another graph.
  for (const link of graph.links) {
    const [from, to] = link.map(([graph, file, node, line]) => ({ graph, file, node, line }));
    if (from.graph === graph.number) addTo(flow.forward, from.node, to);
    if (to.graph === graph.number) addTo(flow.back, to.node, from);
    for (const end of [from, to]) if (end.graph === graph.number) flow.stops.add(end.node);
  }
  return (graph.flow = flow);
}

// A callee's name, a field's name or an operator stands for its expression.
function valueAt(graph, node) {
  const { forward, back } = flowOf(graph);
  return [node, ...graph.ancestors(node).slice(0, graph.isVariable(node) ? 0 : 2)].find((one) => forward.has(one) || back.has(one)) ?? null;
}

// The places one step `forward` or `back`. Operators on the way are passed over.
function stepsFrom(graph, start, direction) {
  const { [direction]: next, stops } = flowOf(graph), seen = new Set([start]), pending = [start], found = new Map();
  while (pending.length) {
    for (const step of next.get(pending.pop()) ?? []) {
      if (seen.has(step)) continue;
      seen.add(step);
      if (typeof step === "object") found.set(`${step.graph} ${step.node}`, step);
      else if (stops.has(step) || !next.has(step)) found.set(`${graph.number} ${step}`, graph.place(step));
      else pending.push(step);
    }
  }
  const isAway = (place) => place.graph !== graph.number || place.file !== graph.fileOf[start];
  return [...found.values()].sort((a, b) => isAway(a) - isAway(b) || a.graph - b.graph || a.node - b.node);
}
