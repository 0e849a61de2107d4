"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const SEVERITIES = ["critical", "high", "medium", "low"];
const cards = []; // {finding, node, text}, in the page's order

// Strings become text nodes, so nothing from the scanned code is read as markup.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// Messages quote code in backticks.
function withCode(text) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? element("code", {}, part) : part));
}

function sourceLine(text, number, steps, isSink) {
  const content = element("span", {});
  let done = 0;
  for (const [start, end] of steps.map((step) => step.mark).sort((a, b) => a[0] - b[0])) {
    if (end <= Math.max(start, done)) continue;
    content.append(text.slice(done, start), element("mark", {}, text.slice(Math.max(start, done), end)));
    done = end;
  }
  content.append(text.slice(done));
  const line = element("div", { className: isSink ? "line sink" : steps.length ? "line on-path" : "line" }, content);
  line.dataset.line = number;
  return line;
}

function stepNote(step, index, count) {
  const button = (sign, label, by) => {
    const disabled = index + by < 0 || index + by >= count;
    const onclick = () => focusStep(note.closest(".finding"), index + by);
    return element("button", { type: "button", ariaLabel: label, title: label, tabIndex: -1, disabled, onclick }, sign);
  };
  const note = element(
    "div",
    { className: index === count - 1 ? "step sink" : "step", tabIndex: 0 },
    element("b", {}, `${index + 1}/${count}`),
    element("span", {}, ...withCode(step.note)),
    button("↑", "Previous step", -1),
    button("↓", "Next step", 1),
  );
  return note;
}

function listingNode(listing, path) {
  const file = data.files[listing.file];
  const title = element("h3", {}, listing.function ? `${file.name}, in ${listing.function}` : file.name);
  const node = element("div", { className: "listing" }, title);
  for (let number = listing.first; number <= listing.last; number++) {
    const steps = listing.steps.filter((step) => step.line === number);
    node.append(sourceLine(file.lines[number] ?? "", number, steps, steps.includes(path.at(-1))));
    node.append(...steps.map((step) => stepNote(step, path.indexOf(step), path.length)));
  }
  return node;
}

// Only on opening, so that a page of thousands of findings loads at once.
function fill({ finding, node }) {
  if (node.querySelector(".body")) return;
  const weakness = data.weaknesses[finding.cwe];
  const path = finding.listings.flatMap((listing) => listing.steps);
  const advice = (label, text) => element("p", {}, element("b", {}, label), ...withCode(text));
  const href = `https://cwe.mitre.org/data/definitions/${finding.cwe}.html`;
  const links = [
    element("a", { href: `#${finding.id}` }, "Link to this finding"),
    " · ",
    element("a", { href, target: "_blank", rel: "noreferrer" }, `About CWE-${finding.cwe}`),
    ...withCode(` · If the code is safe, put the comment \`poem: ignore CWE-${finding.cwe}\` in the function.`),
  ];
  const listings = finding.listings.map((listing) => listingNode(listing, path));
  const ending = [advice("Why: ", weakness.why), advice("Fix: ", weakness.fix), element("p", { className: "facts" }, ...links)];
  node.append(element("div", { className: "body" }, ...listings, ...ending));
}

function addCard(finding, section) {
  const title = data.weaknesses[finding.cwe].title;
  const facts = [`CWE-${finding.cwe}`, `score ${finding.score.toFixed(2)}`, finding.standing].filter(Boolean).join(" · ");
  const summary = element(
    "summary",
    {},
    element("b", {}, title),
    element("span", { className: "place" }, `${finding.place}, in ${finding.function}`),
    element("span", { className: "facts" }, facts),
    element("span", { className: "message" }, ...withCode(finding.message)),
  );
  const places = finding.listings.map((listing) => `${data.files[listing.file].name} ${listing.function}`);
  const text = [title, facts, finding.place, finding.function, finding.message, ...places].join(" ").toLowerCase();
  const card = { finding, text, node: element("details", { className: "finding", id: finding.id }, summary) };
  card.node.addEventListener("toggle", () => fill(card));
  section.append(card.node);
  cards.push(card);
}

function addSwitches(id, values, valueOf) {
  for (const value of values) {
    const count = data.findings.filter((finding) => valueOf(finding) === value).length;
    const box = element("input", { type: "checkbox", checked: true, value });
    if (count) byId(id).append(element("label", {}, box, ` ${value} (${count.toLocaleString("en")})`));
  }
}

const standingOf = (finding) => finding.standing || "new";

function applyFilters() {
  const chosen = (id) => new Set([...byId(id).querySelectorAll(":checked")].map((box) => box.value));
  const [severities, standings, cwe] = [chosen("severity"), chosen("standing"), byId("weakness").value];
  const words = byId("search").value.toLowerCase().split(/\s+/);
  for (const { finding, node, text } of cards) {
    const isWanted = severities.has(finding.severity) && standings.has(standingOf(finding)) && (!cwe || +cwe === finding.cwe);
    node.hidden = !(isWanted && words.every((word) => text.includes(word)));
  }
  for (const section of byId("findings").children) section.hidden = !section.querySelector(".finding:not([hidden])");
  const shown = cards.filter(({ node }) => !node.hidden).length;
  byId("count").textContent = cards.length ? `${shown.toLocaleString("en")} of ${cards.length.toLocaleString("en")} shown` : "Nothing is flagged.";
}

function open(card) {
  fill(card);
  card.node.open = true;
  card.node.firstChild.focus({ preventScroll: true });
  card.node.scrollIntoView();
}

function focusStep(node, index) {
  const step = node.querySelectorAll(".step")[index];
  step?.focus({ preventScroll: true });
  step?.scrollIntoView({ block: "center" });
}

function moveFinding(by) {
  const shown = cards.filter(({ node }) => !node.hidden);
  const current = shown.findIndex(({ node }) => node.contains(document.activeElement));
  const next = shown[current < 0 ? 0 : current + by];
  if (!next) return;
  if (current >= 0) shown[current].node.open = false;
  open(next);
}

function moveStep(by) {
  const card = cards.find(({ node }) => node.contains(document.activeElement)) ?? cards.find(({ node }) => !node.hidden);
  if (!card) return;
  fill(card);
  card.node.open = true;
  const current = [...card.node.querySelectorAll(".step")].findIndex((step) => step.contains(document.activeElement));
  focusStep(card.node, current < 0 ? 0 : current + by);
}

function followLink() {
  const card = cards.find(({ finding }) => `#${finding.id}` === location.hash);
  if (!card) return;
  if (card.node.hidden) {
    byId("search").value = byId("weakness").value = "";
    for (const box of byId("filters").querySelectorAll("[type=checkbox]")) box.checked = true;
    applyFilters();
  }
  open(card);
}

const KEYS = {
  j: () => moveFinding(1),
  k: () => moveFinding(-1),
  n: () => moveStep(1),
  p: () => moveStep(-1),
  "/": () => byId("search").focus(),
};

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target === byId("search") && event.key === "Enter") {
    event.preventDefault();
    moveFinding(1);
  } else if (Object.hasOwn(KEYS, event.key) && !event.target.matches("#search, select")) {
    event.preventDefault();
    KEYS[event.key]();
  }
}

function addList(id, title, items) {
  byId(id).hidden = !items.length;
  byId(id).firstChild.textContent = `${title} (${items.length.toLocaleString("en")})`;
  for (const item of items) byId(id).lastChild.append(element("li", {}, item));
}

byId("summary").textContent = data.summary;
for (const severity of SEVERITIES) {
  const section = element("section", { className: severity }, element("h2", {}, severity));
  for (const finding of data.findings) if (finding.severity === severity) addCard(finding, section);
  byId("findings").append(section);
}
for (const [number, { title }] of Object.entries(data.weaknesses)) {
  byId("weakness").append(element("option", { value: number }, `CWE-${number} ${title}`));
}
addSwitches("severity", SEVERITIES, (finding) => finding.severity);
addSwitches("standing", new Set(data.findings.map(standingOf)), standingOf);
byId("standing").hidden = data.findings.every((finding) => !finding.standing);
byId("filters").hidden = byId("keys").hidden = !cards.length;
addList("failures", "Not scanned", data.failures);
addList("gaps", "Analysed only in part", data.gaps);
byId("filters").addEventListener("input", applyFilters);
document.addEventListener("keydown", onKey);
window.addEventListener("hashchange", followLink);
applyFilters();
if (cards.length) cards[0].node.open = !location.hash;
followLink();
