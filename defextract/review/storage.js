// The browser's copy of the work. Each card is stored by itself, so that two tabs lose nothing.
const PREFIX = "defextract-2:";

class Store {
  /** Pages share a browser's storage. A page takes up the work on the glossary that has most of its sentences. */
  constructor(storage, review) {
    this.storage = storage;
    const mine = new Set(review.cards.map((card) => card.sentence));
    const likeness = (key) => {
      const theirs = new Set(this.read(key) ?? []);
      return [...theirs].filter((sentence) => mine.has(sentence)).length / Math.min(theirs.size, mine.size) || 0;
    };
    const known = Object.keys(storage).filter((key) => key.startsWith(PREFIX) && !key.includes("/"));
    const [best] = known.map((key) => [key, likeness(key)]).filter(([, share]) => share >= 0.5).sort((a, b) => b[1] - a[1]);
    this.name = best?.[0] ?? PREFIX + [...mine].join().split("").reduce((code, sign) => (code * 31 + sign.charCodeAt(0)) >>> 0, 0);
    this.sentences = [...mine];
  }

  read(key) {
    try {
      return JSON.parse(this.storage.getItem(key));
    } catch {
      return null;
    }
  }

  records() {
    const keys = Object.keys(this.storage).filter((key) => key.startsWith(`${this.name}/`));
    return keys.map((key) => recordOf(this.read(key))).filter(Boolean).sort((a, b) => a.time - b.time);
  }

  /** Version 1 stored a decision under its file, term and sentence. It counts here if the documents have that sentence. */
  oldRecords(review) {
    const records = Object.keys(this.storage).filter((key) => key.startsWith("defextract:[")).map((key) => {
      const [file, found_term, sentence] = JSON.parse(key.slice("defextract:".length));
      return recordOf({ ...this.read(key), found_term, sentence, source: { file } });
    });
    const files = new Set(review.sentences.map(({ source }) => source.file).filter(Boolean));
    const cards = review.match(records.map((record) => record ?? { found_term: "", aliases: [] }));
    const isHere = (record, at) =>
      review.locate(record.sentence, record.source) || cards[at]?.sentence === record.sentence || (cards[at] && files.has(record.source.file));
    return records.filter((record, at) => record && isWork(record) && isHere(record, at));
  }

  write(review, card) {
    this.storage.setItem(this.name, JSON.stringify(this.sentences));
    const key = `${this.name}/${card.found_term}`;
    if (card.removed) this.storage.removeItem(key);
    else this.storage.setItem(key, JSON.stringify({ ...review.record(card), example: undefined }));
  }
}
