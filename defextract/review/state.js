"use strict";
// The review's state, with no DOM in it. A card is one term: what was found for it, and what the editor made of that.
const STATES = ["accepted", "rejected", "undecided"];
const WORDS = ["definition", "sentence", "context", "source"];
const WORK = ["decision", "term", ...WORDS, "edited", "time"];

const pick = (object, names) => Object.fromEntries(names.map((name) => [name, object[name]]));
const oneLine = (text) => text.replace(/[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ufffe\uffff]/g, "").split(/[\s\x85]+/).filter(Boolean).join(" ");

/** Equal for spellings that differ in case, number, hyphens or quotes. */
function keyOf(name) {
  const words = name.toLowerCase().split(/[\s\-‐–'’"“”]+/).filter(Boolean);
  return words.map((word) => (word.length > 3 ? word.replace(/(?<!s)(ies|es|s)$|[ye]$/, "") : word)).join(" ");
}

/** An entry from a file or from storage, with every field in its right type; or null if it is none. */
function recordOf(entry) {
  if (!STATES.includes(entry?.decision) || typeof entry.term !== "string" || typeof entry.definition !== "string") return null;
  const text = (name, fallback = "") => (typeof entry[name] === "string" ? entry[name] : fallback);
  return {
    ...entry,
    found_term: text("found_term", entry.term),
    sentence: text("sentence"),
    context: text("context"),
    aliases: Array.isArray(entry.aliases) ? entry.aliases.map(String) : [],
    source: { file: null, start: 0, end: 0, page: null, heading: null, ...entry.source },
    score: Number.isFinite(entry.score) ? entry.score : 1,
    // Version 1 didn't say what was edited, but the found words always stood in the sentence.
    edited: entry.edited ?? (entry.term !== text("found_term", entry.term) || !text("sentence").includes(entry.definition)),
    time: Number(entry.time) || 0,
  };
}

const isWork = (record) => record.decision !== "undecided" || record.edited;
const differs = (one, other) => ["decision", "term", "definition"].some((name) => one[name] !== other[name]);

class Review {
  /** `texts` are the documents, as [file, sentences]. */
  constructor(found, texts, clock = Date.now) {
    this.clock = clock;
    this.cards = [];
    this.history = [];
    this.sentences = texts.flatMap(([file, sentences]) =>
      sentences.map(([text, start, end, page, heading]) => ({ text, source: { file, start, end, page, heading } })),
    );
    this.sentences.forEach((sentence, at) => (sentence.at = at));
    let offset = 0;
    this.offsets = this.sentences.map(({ text }) => (offset += text.length + 1) - text.length - 1);
    this.whole = this.sentences.map(({ text }) => text).join(" ");
    for (const entry of found) this.append(recordOf(entry), { found: entry });
  }

  append(record, fields) {
    const card = { ...record, found: null, status: "", ...fields, id: this.cards.length };
    this.cards.push(card);
    return card;
  }

  get shown() {
    return this.cards.filter((card) => !card.removed);
  }

  /** For each record, the card of its term if there is one. No card takes two. */
  match(records) {
    const taken = new Set(), matches = records.map(() => null);
    const ways = [(r) => [r.found_term], (r) => [keyOf(r.found_term)], (r) => [r.found_term, ...r.aliases].map(keyOf)];
    for (const names of ways) {
      const cards = new Map(this.shown.reverse().flatMap((card) => names(card).map((name) => [name, card])));
      records.forEach((record, at) => {
        matches[at] ??= names(record).map((name) => cards.get(name)).find((card) => card && !taken.has(card)) ?? null;
        taken.add(matches[at]);
      });
    }
    return matches;
  }

  /** Where a sentence stands now, if the documents still have it. */
  locate(sentence, source) {
    const at = sentence ? this.whole.indexOf(sentence) : -1;
    if (at < 0) return null;
    const within = (offset) => this.sentences[this.offsets.findLastIndex((start) => start <= offset)].source;
    const now = { ...within(at), end: within(at + sentence.length - 1).end };
    return source.file === now.file && source.start === now.start ? source : now;
  }

  /** What taking these records would do: which newer work it would replace, and which terms are not on the page. */
  preview(records) {
    const work = records.filter(isWork), cards = this.match(work);
    return {
      newer: cards.filter((card, at) => card && isWork(card) && differs(card, work[at]) && card.time >= work[at].time),
      strangers: work.filter((record, at) => !cards[at] && !this.locate(record.sentence, record.source)),
      work,
    };
  }

  /** Decisions follow their terms. Newer work stays unless it may be overwritten. */
  carry(records, { overwrite = false, marksNew = true } = {}) {
    const cards = this.match(records), step = [];
    if (marksNew && records.length) for (const card of this.cards) if (card.found && !card.time && !cards.includes(card)) card.status = "new";
    records.forEach((record, at) => {
      let card = cards[at];
      if (card?.status === "new") card.status = "";
      const isStale = card && (card.time > record.time || (card.time === record.time && isWork(card)));
      if (isStale ? !(overwrite && isWork(record)) : !isWork(record) && !(card && record.time)) return;
      if (!card) card = this.append(record, { removed: true });
      step.push([card, { ...card }]);
      const isSame = card.found && card.found.sentence === record.sentence;
      const place = isSame ? card.found.source : this.locate(record.sentence, record.source);
      const keepsWords = !card.found || record.edited || record.decision === "accepted";
      const isLost = record.sentence && !place && this.sentences.length > 0;
      Object.assign(card, pick(record, WORK), keepsWords ? { source: place ?? record.source } : pick(card.found, WORDS), {
        status: card.found ? (isLost ? "changed" : "") : record.added && !isLost ? "added" : "gone",
        time: overwrite && isStale ? this.clock() : record.time,
        removed: false,
      });
    });
    return step;
  }

  /** Open a file as one step that can be undone. */
  open(records, overwrite) {
    const step = this.carry(records, { overwrite });
    if (step.length) this.history.push({ step });
    return step.map(([card]) => card);
  }

  /** Changes of one `run`, such as the letters typed into a field, are undone together. */
  change(card, fields, run = null) {
    if (!run || this.history.at(-1)?.run !== run) this.history.push({ step: [[card, { ...card }]], run });
    const edited = card.edited || "term" in fields || "definition" in fields;
    Object.assign(card, fields, { edited, time: Math.max(this.clock(), card.time + 1) });
    if ("sentence" in fields && card.status === "changed") card.status = "";
  }

  /** The cards that it puts back. */
  undo() {
    const { step = [] } = this.history.pop() ?? {};
    return step.reverse().map(([card, before]) => Object.assign(card, { removed: false }, before, { time: Math.max(this.clock(), card.time + 1) }));
  }

  /** The card of this term: a new one, unless the page has it already. */
  add(term) {
    const known = this.shown.find((card) => [card.term, ...card.aliases].some((name) => keyOf(name) === keyOf(term)));
    if (known) return known;
    const card = this.append(recordOf({ decision: "undecided", term, definition: "", added: true }), { status: "added", removed: true });
    this.change(card, { removed: false, term });
    return card;
  }

  /** Take some words of a sentence, or all of it, as a card's definition. */
  define(card, { text, source, at }, words = "") {
    const context = this.sentences.slice(Math.max(at - 1, 0), at + 2).filter((other) => other.source.file === source.file);
    const definition = oneLine(words || text).replace(/(?<!\.)\.$/, "");
    this.change(card, { definition, sentence: text, source, context: context.map((other) => other.text).join(" ") });
  }

  /** The sentences that have one of a card's names, in any number. */
  mentions(card) {
    const names = [card.term, card.found_term, ...card.aliases].map(keyOf).filter(Boolean);
    const bare = (text) => ` ${keyOf(text.replace(/[^\p{L}\p{N}+#]+/gu, " "))} `, wanted = names.map(bare);
    return this.sentences.filter((sentence) => {
      sentence.key ??= bare(sentence.text);
      return [...wanted, ...[card.term, ...card.aliases].filter((name) => name.trim()).map(bare)].some((name) => sentence.key.includes(name));
    });
  }

  searchText(query) {
    const words = oneLine(query.toLowerCase()).split(" ");
    return this.sentences.filter(({ text }) => words.every((word) => text.toLowerCase().includes(word)));
  }

  /** The cards to show, those whose term matches first, and how many of them those are. */
  search(query, filter) {
    const words = oneLine(query.toLowerCase()).split(" ");
    const has = (...texts) => words.every((word) => texts.join(" ").toLowerCase().includes(word));
    const fits = this.shown.filter((card) => !filter || card.decision === filter || card.status === filter);
    const named = fits.filter((card) => has(card.term, ...card.aliases));
    const others = fits.filter((card) => !has(card.term, ...card.aliases) && has(card.term, card.definition, card.sentence));
    return { cards: [...named, ...others], named: named.length };
  }

  /** The cards that share their term with another that is not rejected. */
  twins() {
    const live = this.shown.filter((card) => card.decision !== "rejected" && card.term.trim()), counts = new Map();
    for (const card of live) counts.set(keyOf(card.term), (counts.get(keyOf(card.term)) ?? 0) + 1);
    return new Set(live.filter((card) => counts.get(keyOf(card.term)) > 1));
  }

  blank() {
    return this.shown.find((card) => card.decision === "accepted" && !(card.term.trim() && card.definition.trim()));
  }

  /** A card as a file holds it. Aliases don't follow it to another term, nor the model's evidence to another sentence. */
  record(card) {
    const names = [card.found_term, ...card.aliases], seen = new Set([card.term.trim().toLowerCase()]);
    const isSame = card.aliases.length > 0 && names.some((name) => keyOf(name) === keyOf(card.term));
    const aliases = (isSame ? names : []).filter((name) => !seen.has(name.toLowerCase()) && seen.add(name.toLowerCase()));
    const example = !card.found || card.found.sentence === card.sentence ? card.example : undefined;
    return { ...pick(card, [...WORK, "found_term", "score", "added"]), aliases, example };
  }

  /** The accepted entries. Two of one term become one, as in the library. */
  accepted() {
    const merged = new Map();
    for (const entry of this.shown.filter((card) => card.decision === "accepted").map((card) => this.record(card))) {
      Object.assign(entry, { term: entry.term.trim(), definition: entry.definition.trim() });
      const first = merged.get(entry.term.toLowerCase()) ?? entry;
      merged.set(entry.term.toLowerCase(), first);
      if (first.definition !== entry.definition) first.definition += `; ${entry.definition}`;
      first.aliases.push(...entry.aliases.filter((name) => !first.aliases.some((own) => own.toLowerCase() === name.toLowerCase())));
    }
    return [...merged.values()];
  }
}
