// The pane of one view: its folds, zoom, dragging and keys.

class ViewPane {
  folds = { whole: false, opened: [] };
  scale = 1;

  constructor(id, title, rowsOf) {
    Object.assign(this, { id, title, rowsOf, element: byId(id), svg: byId(id).firstChild, heading: byId(id).previousElementSibling });
    const onClick = (selector, act) => this.heading.querySelector(selector).addEventListener("click", act);
    onClick(".in", () => this.zoom(1.25));
    onClick(".out", () => this.zoom(0.8));
    onClick(".unfold", () => this.refold({ whole: !this.folds.whole, opened: [] }, this.rows[this.cursor]?.node));
    this.element.addEventListener("click", ({ target }) => this.wasDragged || this.onClick(target));
    this.element.addEventListener("keydown", (event) => this.onKey(event));
    this.element.addEventListener("pointerdown", (event) => this.drag(event));
    this.element.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
  }

  // The node `anchor` stays where it is on the screen.
  show(graph, file, selection, anchor) {
    const before = graph === this.graph ? this.boxOf(anchor) : undefined;
    const rows = this.rowsOf(graph, file, selection, this.folds), count = rows.filter(({ node }) => node !== undefined).length;
    Object.assign(this, { graph, file, selection, rows });
    this.size = draw(this.svg, this.id, graph, selection, rows, this.folds.whole || (selection.node === null && graph.size <= 2 * SMALL_GRAPH));
    const total = this.id === "ast" ? graph.astSize : graph.irOrder.length;
    this.heading.firstChild.textContent = `${this.title} · ${count.toLocaleString("en")} of ${counted(total, "node")}`;
    this.heading.querySelector(".unfold").textContent = this.folds.whole ? "Fold" : "Unfold";
    const { scrollLeft, scrollTop } = this.element, after = this.boxOf(anchor), centre = after ? anchor : (rows.centre ?? selection.syntax);
    this.resize();
    if (before && after) this.element.scrollTo(scrollLeft + (after.x - before.x) * this.scale, scrollTop + (after.y - before.y) * this.scale);
    this.moveCursor(rows.findIndex(({ node }) => node === centre));
  }

  boxOf(node) {
    return node === undefined ? undefined : this.rows?.find((row) => row.node === node)?.box;
  }

  resize() {
    this.svg.setAttribute("viewBox", `0 0 ${this.size.join(" ")}`);
    Object.assign(this.svg.style, { width: `${this.size[0] * this.scale}px`, height: `${this.size[1] * this.scale}px` });
  }

  moveCursor(index) {
    this.svg.querySelector(".cursor")?.classList.remove("cursor");
    this.cursor = Math.max(0, Math.min(index, this.rows.length - 1));
    this.rows[this.cursor]?.box.element.classList.add("cursor");
    this.element.setAttribute("aria-activedescendant", `${this.id}-${this.cursor}`);
  }

  reveal() {
    const { x, y, width } = this.rows[this.cursor]?.box ?? {}, { clientWidth, clientHeight } = this.element;
    const right = Math.min((x + width + 8) * this.scale - clientWidth, (x - 10) * this.scale);
    this.element.scrollTo(right, y * this.scale - clientHeight / 2);
  }

  refold(folds, anchor) {
    this.folds = folds;
    this.show(this.graph, this.file, this.selection, anchor);
  }

  unfold(index) {
    const { node, fold, hidden } = this.rows[index], beside = this.rows[index - 1] ?? this.rows[index + 1];
    if (hidden) this.refold({ ...this.folds, opened: [...this.folds.opened, fold ?? node] }, node ?? beside?.node);
  }

  // Around a point of the pane, by default its middle.
  zoom(factor, x = this.element.clientWidth / 2, y = this.element.clientHeight / 2) {
    const { scrollLeft, scrollTop } = this.element, scale = Math.max(0.2, Math.min(this.scale * factor, 3)), ratio = scale / this.scale;
    this.scale = scale;
    this.resize();
    this.element.scrollTo((scrollLeft + x) * ratio - x, (scrollTop + y) * ratio - y);
  }

  onWheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const { left, top } = this.element.getBoundingClientRect();
    this.zoom(Math.exp(-Math.max(-30, Math.min(event.deltaY, 30)) / 150), event.clientX - left, event.clientY - top);
  }

  // A finger pans by itself, and so does a scroll bar.
  drag(start) {
    const { element } = this, { scrollLeft, scrollTop } = element, { left, top } = element.getBoundingClientRect();
    this.wasDragged = false;
    if (start.pointerType === "touch" || start.button || start.clientX - left > element.clientWidth || start.clientY - top > element.clientHeight) return;
    const ending = new AbortController(), { signal } = ending;
    const move = ({ clientX, clientY }) => {
      this.wasDragged ||= Math.hypot(clientX - start.clientX, clientY - start.clientY) > 4;
      if (this.wasDragged) element.scrollTo(scrollLeft + start.clientX - clientX, scrollTop + start.clientY - clientY);
    };
    addEventListener("pointermove", move, { signal });
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => ending.abort(), { signal });
  }

  onClick(target) {
    const box = target.closest("[data-row]");
    if (box?.classList.contains("fold")) this.unfold(Number(box.dataset.row));
    else if (box) select(Number(box.dataset.node), { from: this });
  }

  onKey(event) {
    const row = this.rows[this.cursor];
    const move = (index) => (this.moveCursor(index), this.rows[this.cursor].box.element.scrollIntoView({ block: "nearest", inline: "nearest" }));
    const act = {
      ArrowDown: () => move(this.cursor + 1),
      ArrowUp: () => move(this.cursor - 1),
      ArrowLeft: () => row.parent === undefined || move(this.rows.findIndex(({ node }) => node === row.parent)),
      ArrowRight: () => this.unfold(this.cursor),
      Enter: () => (row.fold ? this.unfold(this.cursor) : select(row.node, { from: this })),
    }[event.key];
    if (!act || !row || hasModifier(event)) return;
    event.preventDefault();
    act();
  }
}
