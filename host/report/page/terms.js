import { count, data, probability } from "./data.js";
import { section } from "./layout.js";
import { sortableTable } from "./table.js";

/** By rising p. */
export function termsOf(set, side) {
  return data.terms.filter((term) => term.set === set && (!side || term.side === side));
}

export function termSection() {
  const part = section(
    "terms",
    "Enrichment",
    "The best terms of each set in each library. A set is compared with the genes that entered its analysis, on its own side.",
  );
  sortableTable(part, data.terms, [
    { title: "Set", kind: "text", value: (term) => term.set },
    { title: "Side", kind: "text", value: (term) => term.side },
    { title: "Library", kind: "text", value: (term) => term.library },
    {
      title: "Term",
      kind: "text",
      value: (term) => term.label,
      draw: (cell, term) => cell.text(term.label).attr("title", term.name),
    },
    {
      title: "Genes in the set",
      value: (term) => term.overlap,
      format: (overlap, term) => `${count(overlap)} of ${count(term.size)}`,
    },
    { title: "q", value: (term) => term.q, format: probability },
    {
      title: "Genes",
      kind: "clipped",
      value: (term) => term.genes.join(", ") + (term.genes.length < term.overlap ? ", …" : ""),
    },
  ], {
    hint: "Search by set, term, library or gene",
    wordsOf: (term) => [term.set, term.side, term.library, term.name, term.label, ...term.genes],
  });
}
