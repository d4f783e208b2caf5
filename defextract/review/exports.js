// The library's exports for Moodle, Anki and spreadsheets. Tests hold each to the same content as its Python twin.
const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const quoted = (text) => `"${text.replaceAll('"', '""')}"`;

function moodle(entries, title) {
  const name = (text) => [...text.replaceAll("<", "&lt;").replaceAll(">", "&gt;")].slice(0, 255).join("");
  const isUpper = (text) => text === text.toUpperCase() && text !== text.toLowerCase();
  const isAcronym = (text) => text.length > 1 && text.length < 7 && isUpper(text.replace(/s$/, ""));
  const element = ([tag, content], indent = "") =>
    Array.isArray(content) && content.length
      ? `${indent}<${tag}>\n${content.map((child) => element(child, `${indent}  `)).join("")}${indent}</${tag}>\n`
      : indent + (Array.isArray(content) ? `<${tag}/>\n` : `<${tag}>${escaped(content)}</${tag}>\n`);
  const items = entries.map(({ term, definition, aliases }) => {
    const names = [term, ...aliases], hasAcronym = names.some(isAcronym);
    const cased = names.filter((own) => hasAcronym && !isUpper(own.slice(0, 2)));
    names.push(...cased.flatMap((own) => [own[0].toLowerCase() + own.slice(1), own[0].toUpperCase() + own.slice(1)]));
    const others = [...new Set(names)].slice(1).map((alias) => ["ALIAS", [["NAME", name(alias)]]]);
    const fields = { CONCEPT: name(term), DEFINITION: escaped(definition), FORMAT: "1", USEDYNALINK: "1", CASESENSITIVE: `${+hasAcronym}`, FULLMATCH: "1" };
    return ["ENTRY", [...Object.entries(fields), ...(others.length ? [["ALIASES", others]] : [])]];
  });
  const info = {
    NAME: name(title), INTRO: "", INTROFORMAT: "1", ALLOWDUPLICATEDENTRIES: "0", DISPLAYFORMAT: "dictionary",
    SHOWSPECIAL: "1", SHOWALPHABET: "1", SHOWALL: "1", GLOBALGLOSSARY: "0", ENTRIES: items,
  };
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element(["GLOSSARY", [["INFO", Object.entries(info)]]])}`;
}

function anki(entries, title, origin) {
  const field = (text) => quoted(escaped(text).replace(/\\(?=[([]|begin)/g, "\\&#8288;").replaceAll("[", "&#91;"));
  const deck = title === "Glossary" ? `Glossary::${origin}` : title;
  const head = ["#separator:Tab", "#html:true", "#notetype:Basic", `#deck:${deck}`, "#match scope:notetype + deck"];
  return [...head, ...entries.map(({ term, definition }) => `${field(term)}\t${field(definition)}`), ""].join("\n");
}

function csv(entries) {
  const cell = (value) => {
    const text = typeof value === "string" ? oneLine(value).replace(/^(?=[=+\-@])/, "'") : `${value ?? ""}`;
    return /[",]/.test(text) ? quoted(text) : text;
  };
  const rows = entries.map(({ term, definition, aliases, score, sentence, source }) => [
    term, definition, aliases.join("; "), Number.isInteger(score) ? score.toFixed(1) : score, sentence, source.file, source.page, source.heading,
  ]);
  const header = ["term", "definition", "aliases", "score", "sentence", "file", "page", "heading"];
  const text = [header, ...rows].map((row) => `${row.map(cell).join(",")}\r\n`).join("");
  return (/[^\x00-\x7f]/.test(text) ? "\ufeff" : "") + text;
}

const EXPORTS = { xml: moodle, "anki.txt": anki, csv };

function exported(extension, entries, title, origin) {
  const clean = (entry) => ({ ...entry, term: oneLine(entry.term), definition: oneLine(entry.definition), aliases: entry.aliases.map(oneLine) });
  return EXPORTS[extension](entries.map(clean), oneLine(title) || "Glossary", oneLine(origin));
}
