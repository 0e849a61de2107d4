"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const shortened = (text, most) => (text.length > most ? `${text.slice(0, most)}…` : text);
const range = (start, end) => Array.from({ length: Math.max(end - start, 0) }, (_, index) => start + index);
const ascending = (numbers) => [...numbers].sort((a, b) => a - b);

// Strings become text nodes, so nothing from the user's code is read as markup.
function add(parent, tag, attributes = {}, ...children) {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return parent.appendChild(element);
}

function addTo(lists, key, value) {
  if (lists.has(key)) lists.get(key).push(value);
  else lists.set(key, [value]);
}

// How many of the sorted items have a key of at most `limit`.
function countUpTo(items, limit, key = (item) => item) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (key(items[middle]) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

// Files: their text is there whether or not their graph has been unpacked.

function linesOf(file) {
  return (file.lines ??= { texts: file.text.split(/\r\n|\r|\n/), starts: [0, ...Array.from(file.text.matchAll(/\r\n|\r|\n/g), (end) => end.index + end[0].length)] });
}

const lineText = (file, line) => linesOf(file).texts[line - file.firstLine] ?? "";
const baseName = (file) => file.path.split(/[\\/]/).at(-1);

function functionAt(file, node) {
  const [name, signature, first, line] = file.functions[countUpTo(file.functions, node, (one) => one[2]) - 1] ?? [];
  return name && { name, signature, node: first, line };
}

// The address of a view. A place is {graph, file, node}.
function addressOf({ graph, file, node = null }, off = state.off) {
  const parts = { graph, file: file || null, node, off: `${off}` === `${OFF_AT_FIRST}` ? null : off.join(".") };
  return `#${new URLSearchParams(Object.entries(parts).filter(([, value]) => value !== null))}`;
}
