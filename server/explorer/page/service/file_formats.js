// The files that `lazulite import` reads, as docs/data.md describes them.
import { entityJson, isPlainNumber, SYSTEM_NAMES } from "./entity.js";

/**
 * @typedef {import("./entity.js").Entity} Entity
 * @typedef {{add(entities: Entity[]): void, finish(): Blob}} FileWriter
 */

/** @param {import("./entity.js").Value} value */
function csvCell(value) {
  const looksLikeFormula = !isPlainNumber(value) && /^[' \n]*[=+\-@\t\r]/.test(value.text);
  const text = looksLikeFormula ? `'${value.text}` : value.text;
  return /[",;\t\r\n]|^ | $/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** @returns {FileWriter} */
function csvWriter() {
  const names = new Set(SYSTEM_NAMES);
  /** @type {{lines: string[], columns: number}[]} */
  const pages = [];
  const line = (/** @type {Entity} */ { values }) =>
    [...names]
      .flatMap((name) => {
        const value = values.get(name);
        const cell = value ? csvCell(value) : "";
        return SYSTEM_NAMES.includes(name) ? [cell] : [cell, value?.type ?? ""];
      })
      .join(",");
  return {
    add(entities) {
      for (const { values } of entities) for (const name of values.keys()) names.add(name);
      pages.push({ lines: entities.map(line), columns: names.size });
    },
    finish() {
      const header = [...names].flatMap((name) => (SYSTEM_NAMES.includes(name) ? [name] : [name, `${name}@type`]));
      const rows = pages.map(({ lines, columns }) => {
        const end = `${",,".repeat(names.size - columns)}\n`;
        return new Blob([lines.map((each) => each + end).join("")]);
      });
      return new Blob([`${header.join(",")}\n`, ...rows], { type: "text/csv" });
    },
  };
}

/** @returns {FileWriter} */
function jsonLinesWriter() {
  /** @type {Blob[]} */
  const pages = [];
  return {
    add(entities) {
      pages.push(new Blob([entities.map(({ values }) => `${entityJson(values)}\n`).join("")]));
    },
    finish: () => new Blob(pages, { type: "application/jsonl" }),
  };
}

export const FILE_FORMATS = [
  { label: "CSV", extension: "csv", writer: csvWriter },
  { label: "JSON Lines", extension: "jsonl", writer: jsonLinesWriter },
];
