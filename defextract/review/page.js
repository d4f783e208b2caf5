"use strict";
// A document's text reaches the page only through textContent and value, so it stays text.
const $ = (selector, parent = document) => parent.querySelector(selector);
const { saved, shown } = JSON.parse($("#content").textContent);
const entries = saved.entries;
const STATES = ["accepted", "rejected", "undecided"];

// Each entry is stored by itself, so that two tabs, or a page written again, lose nothing.
const keyOf = (entry) => "defextract:" + JSON.stringify([entry.source?.file, entry.found_term, entry.sentence]);

function notify(message) {
  $("#notice").textContent = message;
  $("#notice").hidden = !message;
}

function adopt(entry, other) {
  if (!STATES.includes(other?.decision) || typeof other.term !== "string" || typeof other.definition !== "string") return;
  Object.assign(entry, { decision: other.decision, term: other.term, definition: other.definition });
}

function withStorage(action) {
  try {
    action(localStorage);
  } catch {
    notify("This browser can't keep your work over a reload. Save your decisions before you leave.");
    window.onbeforeunload = (event) => event.preventDefault();
  }
}

const restore = (entry) => withStorage((storage) => adopt(entry, JSON.parse(storage.getItem(keyOf(entry)))));

function store(entry) {
  const { decision, term, definition } = entry;
  withStorage((storage) => storage.setItem(keyOf(entry), JSON.stringify({ decision, term, definition })));
}

function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

function around(text, part, wrap) {
  const at = text.indexOf(part);
  return at < 0 ? [text] : [text.slice(0, at), wrap(part), text.slice(at + part.length)];
}

function buildCard(entry, index) {
  const card = $("#card").content.firstElementChild.cloneNode(true);
  const { place, reasons, alternatives } = shown[index];
  const sentence = (text) => make("span", ...around(text, entry.found_term, (term) => make("mark", term)));
  $(".context", card).append(...around(entry.context || entry.sentence, entry.sentence, sentence));
  $(".score", card).textContent = entry.score.toFixed(2);
  $(".place", card).textContent = [place, entry.aliases.length && "also: " + entry.aliases.join(", ")].filter(Boolean).join(" · ");
  $("summary", card).textContent = "Why: " + (reasons[0]?.[1] ?? "no rule speaks for it.");
  $(".reasons", card).append(...reasons.map(([value, reading, rule]) => make("li", `+${value.toFixed(2)} ${reading} `, make("code", rule))));
  for (const [definition, source] of alternatives) {
    const button = make("button", `Use instead: ${definition}` + (source && ` (${source})`));
    button.onclick = () => change(index, { definition });
    $(".alternatives", card).append(button);
  }
  for (const field of ["term", "definition"]) {
    $("." + field, card).oninput = (event) => change(index, { [field]: event.target.value });
  }
  for (const button of card.querySelectorAll("[data-state]")) {
    const { state } = button.dataset;
    button.onclick = () => change(index, { decision: entry.decision === state ? "undecided" : state });
  }
  return card;
}

function paint(index) {
  const entry = entries[index], card = cards[index];
  card.className = entry.decision;
  card.ariaLabel = `${entry.term}, ${entry.decision}`;
  for (const field of ["term", "definition"]) {
    if ($("." + field, card).value !== entry[field]) $("." + field, card).value = entry[field];
  }
  for (const button of card.querySelectorAll("[data-state]")) button.ariaPressed = button.dataset.state === entry.decision;
}

function count() {
  $("#counts").textContent = STATES.map((state) => `${entries.filter((e) => e.decision === state).length} ${state}`).join(", ");
}

function filter() {
  const words = $("#search").value.toLowerCase().split(/\s+/), state = $("#filter").value;
  entries.forEach((entry, index) => {
    const text = [entry.term, entry.definition, entry.sentence, ...entry.aliases].join(" ").toLowerCase();
    cards[index].hidden = Boolean(state && entry.decision !== state) || !words.every((word) => text.includes(word));
  });
  $("#nothing").hidden = cards.some((card) => !card.hidden);
}

function change(index, fields) {
  store(Object.assign(entries[index], fields));
  paint(index);
  count();
  if (fields.decision) filter();
}

function refresh() {
  entries.forEach((_, index) => paint(index));
  count();
  filter();
}

// Decisions from an opened file that match no entry here are saved again with the rest.
let others = [];

function save() {
  const blank = entries.findIndex((e) => e.decision === "accepted" && !(e.term.trim() && e.definition.trim()));
  if (blank >= 0) return notify(`“${entries[blank].found_term}” is accepted, so it needs a term and a definition.`);
  const link = make("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify({ ...saved, entries: [...entries, ...others] })], { type: "application/json" }));
  link.download = "decisions.json";
  link.click();
  notify("");
}

async function openFile(file) {
  const opened = await file.text().then(JSON.parse).catch(() => null);
  if (opened?.format !== saved.format || !Array.isArray(opened.entries)) return notify(`${file.name} is not a file of review decisions.`);
  if (opened.version > saved.version) return notify(`${file.name} comes from a newer defextract.`);
  const byKey = new Map(opened.entries.filter(Boolean).map((other) => [keyOf(other), other]));
  for (const entry of entries) {
    const other = byKey.get(keyOf(entry));
    if (other && (other.decision !== "undecided" || entry.decision === "undecided")) adopt(entry, other);
    byKey.delete(keyOf(entry));
    store(entry);
  }
  others = [...byKey.values()].filter((other) => other.decision !== "undecided");
  notify(others.length ? `${others.length} decisions in ${file.name} are on other entries. Saving now keeps them.` : "");
  refresh();
}

function move(from, step) {
  const visible = (card, index) => !card.hidden && (index - from) * step > 0;
  const card = step > 0 ? cards.find(visible) : cards.findLast(visible);
  card?.focus({ preventScroll: true });
  card?.scrollIntoView({ block: "nearest" });
  return card;
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const index = cards.indexOf(event.target.closest("article"));
  if (event.target.matches("input, textarea, select")) {
    if (event.key === "Escape" || (event.key === "Enter" && !event.shiftKey)) {
      event.preventDefault();
      index < 0 ? move(-1, 1) : cards[index].focus();
    }
    return;
  }
  const decide = (decision) => () => {
    if (index < 0) return move(-1, 1);
    change(index, { decision });
    if (decision !== "undecided") move(index, 1) ?? (cards[index].hidden && move(index, -1));
  };
  const next = () => move(index, 1), previous = () => move(index, -1);
  const action = {
    a: decide("accepted"), r: decide("rejected"), u: decide("undecided"),
    j: next, arrowdown: next, k: previous, arrowup: previous, s: save,
    e: () => index >= 0 && $(".definition", cards[index]).focus(),
    "/": () => $("#search").focus(),
  }[event.key.toLowerCase()];
  if (action) {
    event.preventDefault();
    action();
  }
}

entries.forEach(restore);
const cards = entries.map(buildCard);
$("#cards").append(...cards);
refresh();
cards[0]?.focus({ preventScroll: true });
$("#search").oninput = $("#filter").onchange = filter;
$("#save").onclick = save;
$("#open").onclick = () => $("#file").click();
$("#file").onchange = ({ target }) => openFile(target.files[0]).then(() => (target.value = ""));
document.onkeydown = onKey;
window.onstorage = () => {
  entries.forEach(restore);
  refresh();
};
