// One unpacked graph, and what can be asked of it. AST nodes are numbered parents first, so a subtree is a range.

async function unpacked(text) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

function sums(differences) {
  const numbers = Int32Array.from(differences);
  for (let index = 1; index < numbers.length; index++) numbers[index] += numbers[index - 1];
  return numbers;
}

const NAME = /^[\p{L}_$][\p{L}\p{N}_$]*$/u;

class Graph {
  static async open(number) {
    const entry = data.graphs[number];
    return new Graph(number, entry, await unpacked(entry.nodes), await unpacked(entry.links));
  }

  constructor(number, { files, isExtended }, { words, astSize, columns, edges }, links) {
    Object.assign(this, { number, files, isExtended, words, astSize, links });
    for (const [name, column] of Object.entries(columns)) this[name] = sums(column);
    this.edges = new Map(Object.entries(edges).map(([name, ends]) => [name, ends.map(sums)]));
    this.size = this.lines.length;
    this.parents = new Int32Array(astSize).fill(-1);
    this.each("ASTChild", (parent, child) => (this.parents[child] = parent));
    this.lasts = Int32Array.from(this.parents.keys());
    for (let node = astSize - 1; node >= 0; node--) {
      if (this.parents[node] >= 0) this.lasts[this.parents[node]] = Math.max(this.lasts[this.parents[node]], this.lasts[node]);
    }
    this.origins = new Int32Array(this.size).fill(-1);
    this.hasInstructions = new Uint8Array(astSize);
    this.each("Origin", (instruction, node) => ([this.origins[instruction], this.hasInstructions[node]] = [node, 1]));
    this.variables = new Int32Array(astSize).fill(-1); // each one's first occurrence
    this.each("LastLexicalUse", (token, previous) => {
      if (this.variables[previous] < 0) this.variables[previous] = previous;
      this.variables[token] = this.variables[previous];
    });
    this.orderInstructions();
  }

  each(relation, visit) {
    const [sources, targets] = this.edges.get(relation) ?? [[], []];
    for (let index = 0; index < sources.length; index++) visit(sources[index], targets[index], index);
  }

  // Block by block, with each constant before its first user.
  orderInstructions() {
    const next = new Int32Array(this.size).fill(-1), follows = new Uint8Array(this.size), constants = new Map();
    const isInstruction = (this.isInstruction = new Uint8Array(this.size));
    this.each("SequentialIR", (from, to) => ([next[from], follows[to], isInstruction[from], isInstruction[to]] = [to, 1, 1, 1]));
    this.each("ControlFlow", (from, to) => (isInstruction[from] = isInstruction[to] = 1));
    this.each("DataFlow", (_, user) => (isInstruction[user] = 1));
    this.each("DataFlow", (value, user) => isInstruction[value] || addTo(constants, user, value));
    [this.irOrder, this.irRanks] = [[], new Int32Array(this.size).fill(-1)];
    const place = (node) => this.irRanks[node] < 0 && (this.irRanks[node] = this.irOrder.push(node) - 1);
    for (let first = this.astSize; first < this.size; first++) {
      for (let node = follows[first] ? -1 : first; node >= 0; node = next[node]) {
        constants.get(node)?.forEach(place);
        place(node);
      }
    }
  }

  label = (node) => this.words[this.wordIds[node]];
  isSyntax = (node) => node < this.astSize;
  isToken = (node) => this.lasts[node] === node;
  holds = (outer, node) => outer <= node && node <= this.lasts[outer];
  place = (node) => ({ graph: this.number, file: this.fileOf[node], node, line: this.lines[node] });
  text = (node) => this.files[this.fileOf[node]].text.slice(this.starts[node], Math.min(this.ends[node], this.starts[node] + 300)).replace(/\s+/g, " ");
  isVariable = (node) => this.isToken(node) && (this.variables[node] >= 0 || (["local", "param"].includes(this.label(node)) && this.text(node) !== this.label(node)));

  children(node) {
    const found = [];
    for (let child = node + 1; child <= this.lasts[node]; child = this.lasts[child] + 1) found.push(child);
    return found;
  }

  ancestors(node) {
    const found = [];
    while ((node = this.parents[node]) >= 0) found.push(node);
    return found;
  }

  root(file) {
    const root = countUpTo(this.fileOf.subarray(0, this.astSize), file - 1);
    return root < this.astSize && this.fileOf[root] === file ? root : null;
  }

  // In the order of the text.
  tokens(file) {
    const root = this.root(file), nodes = () => (root === null ? [] : range(root + 1, this.lasts[root] + 1));
    const isWritten = (node) => this.isToken(node) && this.ends[node] > this.starts[node];
    return (this.files[file].tokens ??= nodes().filter(isWritten).sort((a, b) => this.starts[a] - this.starts[b]));
  }

  functionAround(node) {
    const found = this.isSyntax(node) && functionAt(this.files[this.fileOf[node]], node);
    return found && this.holds(found.node, node) ? found : null;
  }

  // Of a variable, by its scope. Of any other name, by its spelling.
  uses(node) {
    if (!this.isToken(node)) return [];
    const tokens = this.tokens(this.fileOf[node]), name = this.text(node);
    if (this.isVariable(node)) return this.variables[node] < 0 ? [node] : tokens.filter((token) => this.variables[token] === this.variables[node]);
    const isName = NAME.test(name) && this.files[this.fileOf[node]].names.some(([known]) => known === name);
    return isName ? tokens.filter((token) => this.wordIds[token] === this.wordIds[node] && !this.isVariable(token) && this.text(token) === name) : [];
  }

  // Those made from this syntax. An operand or a mark has none, and gives those of the expression around it.
  instructionsOf(node) {
    const within = this.irOrder.filter((instruction) => this.holds(node, this.origins[instruction]));
    if (within.length) return within;
    const around = this.ancestors(node).find((outer) => this.hasInstructions[outer] || /statement|declaration|definition/.test(this.label(outer)));
    return around === undefined ? [] : this.irOrder.filter((instruction) => this.origins[instruction] === around);
  }

  // Those that touch any of the nodes, as {relation, from, to, index}.
  edgesAt(nodes, relations) {
    const found = [], isGiven = new Uint8Array(this.size);
    for (const node of nodes) isGiven[node] = 1;
    for (const relation of relations) {
      this.each(relation, (from, to, index) => (isGiven[from] || isGiven[to]) && found.push({ relation, from, to, index }));
    }
    return found;
  }
}
