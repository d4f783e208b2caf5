// The page: it ties the state to the cards, the keys, the files and the browser's storage.
const content = JSON.parse($("#content").textContent);
const review = new Review(content.found.entries, content.texts);
const fileName = (content.title === "Glossary" ? content.found.origin.slice(0, -8) : content.title).replace(/[^\p{L}\p{N}]+/gu, " ").trim().replaceAll(" ", "-") || "glossary";
const elements = new Map();
let store;

function notify(message) {
  $("#notice").textContent = message;
  $("#notice").hidden = !message;
}

function withStorage(action) {
  try {
    action();
  } catch {
    notify("This browser can't keep your work over a reload. Save your decisions before you leave.");
    window.onbeforeunload = (event) => event.preventDefault();
  }
}

function changed(cards) {
  notify("");
  withStorage(() => cards.forEach((card) => store.write(review, card)));
  draw(cards);
}

const actions = {
  review,
  change(card, fields, run) {
    review.change(card, fields, run);
    changed([card]);
    // While a field is edited, its card stays even if it no longer fits the search.
    if (fields.decision) list();
  },
  define(card, sentence, words) {
    review.define(card, sentence, words);
    changed([card]);
    reveal(card, ".definition");
  },
};

function draw(cards) {
  const twins = review.twins();
  for (const card of review.cards) {
    if (!elements.has(card)) elements.set(card, buildCard(card, content.shown[card.id], actions));
    const element = elements.get(card);
    if (cards.includes(card) || element.isTwin !== twins.has(card)) paint(element, (element.isTwin = twins.has(card)));
  }
  const count = (name, value) => review.shown.filter((card) => card[name] === value).length;
  const news = ["new", "changed", "gone"].filter((status) => count("status", status));
  const labels = { new: "new", changed: "with a changed source", gone: "no longer found" };
  const counts = [...STATES.map((state) => `${count("decision", state)} ${state}`), ...news.map((status) => `${count("status", status)} ${labels[status]}`)];
  $("#counts").textContent = counts.join(", ");
  $("#undo").disabled = !review.history.length;
}

/** Show the cards that fit the search and the filter. */
function list() {
  const query = $("#search").value.trim(), { cards, named } = review.search(query, $("#filter").value);
  const wanted = cards.map((card) => elements.get(card)), visible = new Set(wanted);
  for (const element of elements.values()) element.hidden = !visible.has(element);
  const present = [...$("#cards").children].filter((element) => visible.has(element));
  if (wanted.some((element, at) => element !== present[at])) $("#cards").prepend(...wanted);
  const sentences = query ? review.searchText(query) : [];
  $("#matches").textContent = query ? `${named} by term, ${cards.length - named} by text, ${sentences.length} in the documents` : "";
  $("#nothing").hidden = cards.length > 0;
  $("#documents").hidden = !sentences.length;
  drawSentences($("#documents ul"), sentences, query, `Use for “${query}”`, (sentence, words) => actions.define(add(query), sentence, words));
  history.replaceState(null, "", `#${new URLSearchParams({ search: $("#search").value, filter: $("#filter").value })}`);
}

function reveal(card, field) {
  const element = elements.get(card);
  if (element.hidden || !element.isConnected) $("#search").value = $("#filter").value = "";
  list();
  (field ? $(field, element) : element).focus({ preventScroll: true });
  element.scrollIntoView({ block: element.offsetHeight > innerHeight / 2 ? "start" : "nearest" });
}

function add(term) {
  const card = review.add(term);
  changed([card]);
  reveal(card, ".definition");
  return card;
}

function undo() {
  const cards = review.undo();
  changed(cards);
  list();
  if (cards.length === 1 && !cards[0].removed) reveal(cards[0]);
  if (cards.length) notify(cards.length > 1 ? `Undid the changes to ${cards.length} cards.` : `Undid a change to “${cards[0].term || cards[0].found_term}”.`);
}

function download(ending, text, what) {
  const blank = review.blank();
  if (blank) {
    reveal(blank, blank.term.trim() ? ".definition" : ".term");
    return notify(`“${blank.found_term}” is accepted, so it needs a term and a definition. Nothing was saved.`);
  }
  const link = Object.assign(make("a", ""), { href: URL.createObjectURL(new Blob([text])), download: `${fileName}${ending}` });
  link.click();
  notify(`Saved ${what} as ${link.download}.`);
}

function save() {
  const entries = review.shown.map((card) => review.record(card));
  download("-decisions.json", JSON.stringify({ ...content.found, entries }), "your decisions");
}

function exportAs(extension) {
  const entries = review.accepted();
  if (!entries.length) return notify("Accept some entries first.");
  download(`.${extension}`, exported(extension, entries, content.title, content.found.origin), `${entries.length} accepted entries`);
}

async function openFile(file) {
  const opened = await file.text().then(JSON.parse).catch(() => null);
  if (opened?.format !== content.found.format || !Array.isArray(opened.entries)) return notify(`${file.name} is not a file of review decisions.`);
  if (opened.version > content.found.version) return notify(`${file.name} comes from a newer defextract.`);
  const records = opened.entries.map(recordOf).filter(Boolean), { newer, strangers, work } = review.preview(records);
  const names = (cards) => cards.slice(0, 5).map((card) => card.term).join(", ") + (cards.length > 5 ? ", …" : "");
  const isOther = 2 * strangers.length > work.length;
  if (isOther && !confirm(`${file.name} seems to be from another glossary. Add its ${strangers.length} terms (${names(strangers)}) to this one?`)) {
    return notify(`${file.name} was not opened.`);
  }
  const overwrite = newer.length > 0 && confirm(`You have changed ${newer.length} cards since ${file.name} was saved (${names(newer)}). Replace that work with the file's?`);
  const cards = review.open(records, overwrite);
  changed(cards);
  draw(review.cards);
  list();
  notify(`Took ${cards.length} decisions from ${file.name}.` + (newer.length && !overwrite ? ` Your ${newer.length} newer ones stay.` : ""));
}

/** Whether the card's term and buttons are on the screen, clear of the bars. */
function inSight(element) {
  const { top, bottom } = $(".top", element).getBoundingClientRect();
  const floor = getComputedStyle($("#files")).position === "fixed" ? $("#files").getBoundingClientRect().top : innerHeight;
  return !element.hidden && top >= Math.max($("header").getBoundingClientRect().bottom, 0) - 1 && bottom <= floor + 1;
}

function move(from, step) {
  const visible = [...$("#cards").children].filter((element) => !element.hidden || element === from);
  const next = from ? visible[visible.indexOf(from) + step] : visible.find(inSight) ?? visible[0];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: next.offsetHeight > innerHeight / 2 ? "start" : "nearest" });
  return next;
}

function onKey(event) {
  const key = event.key.toLowerCase(), focused = event.target.closest("article");
  if (event.altKey || event.isComposing) return;
  if (event.ctrlKey || event.metaKey) {
    // The browser's own undo would reach into fields that are out of sight.
    if (key === "z" || key === "y") event.preventDefault();
    if (key === "z" && !event.shiftKey && !event.target.matches("[type=search], #new")) undo();
    return;
  }
  if (event.target.matches("input, textarea, select")) {
    if (event.key === "Escape" || (event.key === "Enter" && !event.shiftKey && !event.target.matches("#new"))) {
      event.preventDefault();
      focused ? reveal(focused.card) : move(null, 1);
    }
    return;
  }
  // A key that would act on a card out of sight only moves to one in sight.
  const element = focused && inSight(focused) ? focused : null;
  const onCard = (action) => () => (element ? action() : move(null, 1));
  const decide = (decision) => onCard(() => {
    if (event.repeat) return;
    actions.change(element.card, { decision });
    if (decision !== "undecided" || element.hidden) move(element, 1) ?? (element.hidden && move(element, -1));
  });
  const next = () => move(element, 1), previous = () => move(element, -1);
  const action = {
    a: decide("accepted"), r: decide("rejected"), u: decide("undecided"),
    j: next, arrowdown: next, k: previous, arrowup: previous, s: save,
    e: onCard(() => $(".definition", element).focus()),
    t: onCard(() => $(".term", element).select()),
    m: onCard(() => ($(".sentences", element).open = !$(".sentences", element).open)),
    n: () => $("#new").focus(),
    "/": () => $("#search").focus(),
  }[key];
  if (action) {
    event.preventDefault();
    action();
  }
}

withStorage(() => (store = new Store(localStorage, review)));
review.carry(content.carried.map(recordOf));
withStorage(() => {
  review.carry(store.records(), { marksNew: false });
  review.carry(store.oldRecords(review), { marksNew: false });
});
const asked = new URLSearchParams(location.hash.slice(1));
$("#search").value = asked.get("search") ?? "";
$("#filter").value = asked.get("filter") ?? "";
draw(review.cards);
list();
[...$("#cards").children].find(inSight)?.focus({ preventScroll: true });

$("#search").oninput = $("#filter").onchange = () => {
  list();
  scrollTo(0, 0);
};
$("#adding").onsubmit = (event) => {
  event.preventDefault();
  if ($("#new").value.trim()) $(".sentences", elements.get(add(oneLine($("#new").value)))).open = true;
  $("#new").value = "";
};
$("#save").onclick = save;
$("#undo").onclick = undo;
$("#export").onchange = ({ target }) => {
  exportAs(target.value);
  target.value = "";
};
$("#open").onclick = () => $("#file").click();
$("#file").onchange = ({ target }) => openFile(target.files[0]).then(() => (target.value = ""));
document.onkeydown = onKey;
// The second click of a double click would land on whichever card has moved under the pointer.
document.addEventListener("click", (event) => event.detail > 1 && event.target.closest("main button") && event.stopPropagation(), true);
document.addEventListener("beforeinput", (event) => event.inputType.startsWith("history") && event.preventDefault());
window.onstorage = () => {
  draw(review.carry(store.records(), { marksNew: false }).map(([card]) => card));
  list();
};
