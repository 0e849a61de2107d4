// The source pane. Text far from the screen stays plain, so that a long file costs no more than a short one.

const LINE_HEIGHT = 20, CHUNK_LINES = 50, LONGEST_MARKED_LINE = 3000;

class SourcePane {
  element = byId("source");

  constructor() {
    this.element.addEventListener("scroll", () => this.paint());
    new ResizeObserver(() => this.paint()).observe(this.element);
    this.element.addEventListener("click", ({ target }) => {
      if (getSelection().isCollapsed) select(target.dataset.node ? Number(target.dataset.node) : null, { from: this });
    });
    this.element.addEventListener("keydown", (event) => this.onKey(event));
  }

  show(graph, number, selection) {
    const file = graph.files[number];
    if (file !== this.file) this.layOut(file);
    Object.assign(this, { graph, file, selection, tokens: graph.tokens(number), painted: new Set() });
    const marked = selection.syntax ?? selection.node, isHere = (node) => graph.isSyntax(node) && graph.fileOf[node] === number;
    this.span = marked === null ? [-1, -1] : [graph.starts[marked], graph.ends[marked]];
    this.line = marked === null ? 0 : graph.lines[marked];
    this.element.classList.toggle("several-lines", /[\r\n]/.test(file.text.slice(...this.span)));
    this.relatedSpans = [...selection.related].filter((node) => isHere(node) && !graph.isToken(node) && node !== marked).map((node) => [graph.starts[node], graph.ends[node], graph.lines[node]]);
    const around = marked === null ? null : graph.functionAround(marked);
    byId("place").textContent = byId("place").title = [baseName(file), around?.signature].filter(Boolean).join(" › ");
    this.paint();
  }

  layOut(file) {
    const { texts } = linesOf(file);
    const columns = texts.reduce((most, text) => Math.max(most, text.replace(/\t/g, "    ").replace(/[^\0-\u07ff]/g, "  ").length), 0);
    this.element.replaceChildren();
    this.element.scrollTo(0, 0);
    this.chunks = [];
    if (!file.text) return add(this.element, "p", {}, "There is no source to show: the graph was made from IR, or its file has changed or gone.");
    for (let first = 0; first < texts.length; first += CHUNK_LINES) {
      const own = texts.slice(first, first + CHUNK_LINES);
      const style = `height: ${own.length * LINE_HEIGHT}px; min-width: calc(${columns}ch + 80px)`;
      this.chunks.push(add(this.element, "div", { class: "chunk", style }, own.join("\n")));
    }
  }

  paint() {
    if (!this.file) return;
    const { scrollTop, clientHeight } = this.element, height = CHUNK_LINES * LINE_HEIGHT;
    for (const index of range(Math.floor(scrollTop / height) - 1, Math.ceil((scrollTop + clientHeight) / height) + 1)) {
      if (!this.chunks[index] || this.painted.has(index)) continue;
      this.painted.add(index);
      this.chunks[index].replaceChildren();
      const end = Math.min((index + 1) * CHUNK_LINES, linesOf(this.file).texts.length);
      for (const row of range(index * CHUNK_LINES, end)) this.addLine(this.chunks[index], row);
    }
  }

  addLine(chunk, row) {
    const { graph, file, tokens } = this, number = file.firstLine + row;
    const start = linesOf(file).starts[row], end = start + linesOf(file).texts[row].length;
    const line = add(chunk, "div", { class: number === this.line ? "line current" : "line", "data-line": number });
    let done = start;
    const piece = (until, token) => {
      if (until <= done) return;
      const isIndent = token === undefined && done === start;
      const element = add(line, "span", { class: isIndent ? "" : this.markAt(done, token, number) }, file.text.slice(done, until));
      if (token !== undefined) element.dataset.node = token;
      done = until;
    };
    const limit = Math.min(end, start + LONGEST_MARKED_LINE);
    for (let index = countUpTo(tokens, start, (token) => graph.ends[token]); graph.starts[tokens[index]] < limit; index++) {
      piece(graph.starts[tokens[index]]);
      piece(Math.min(graph.ends[tokens[index]], end), tokens[index]);
    }
    piece(end);
  }

  // Of a neighbour that is a whole statement, only the first line is marked.
  markAt(offset, token, line) {
    if (this.span[0] <= offset && offset < this.span[1]) return "selected";
    const mark = token === undefined ? "" : markOf(this.selection, token);
    return mark || (this.relatedSpans.some(([start, end, first]) => first === line && start <= offset && offset < end) ? "related" : "");
  }

  reveal() {
    if (!this.line) return;
    const { element } = this, top = (this.line - this.file.firstLine) * LINE_HEIGHT;
    if (top < element.scrollTop || top + 2 * LINE_HEIGHT > element.scrollTop + element.clientHeight) element.scrollTop = top - element.clientHeight / 3;
    this.paint();
    const left = 60 + (element.querySelector(".current .selected")?.offsetLeft ?? 0);
    if (left < element.scrollLeft + 60 || left + 60 > element.scrollLeft + element.clientWidth) element.scrollLeft = left + 120 < element.clientWidth ? 0 : left - element.clientWidth / 2;
  }

  onKey(event) {
    const { graph, tokens, file } = this, by = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (!by || hasModifier(event) || !tokens.length) return;
    event.preventDefault();
    const upTo = (offset) => countUpTo(tokens, offset, (token) => graph.starts[token]), { starts } = linesOf(file);
    let token = tokens[Math.min(upTo(starts[Math.floor(this.element.scrollTop / LINE_HEIGHT)] - 1), tokens.length - 1)];
    if (this.span[0] >= 0) {
      let index = upTo(this.span[0]) - 1 + by;
      const changesLine = event.key === "ArrowUp" || event.key === "ArrowDown";
      while (changesLine && graph.lines[tokens[index]] === this.line) index += by;
      if ((token = tokens[index]) === undefined) return;
      const column = (node) => graph.starts[node] - starts[graph.lines[node] - file.firstLine];
      const distance = (node) => Math.abs(column(node) - (this.span[0] - starts[this.line - file.firstLine]));
      while (changesLine && graph.lines[tokens[(index += by)]] === graph.lines[token] && distance(tokens[index]) < distance(token)) token = tokens[index];
    }
    select(token, { replace: this.span[0] >= 0 });
  }
}
