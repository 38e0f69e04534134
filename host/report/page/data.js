// The page's data, and how its values are worded.

export const { d3, document, XMLSerializer } = globalThis;
export const data = JSON.parse(document.getElementById("data").textContent);

// Okabe and Ito's colours, which colour-blind readers can tell apart.
export const colours = {
  blue: "#0072b2",
  vermilion: "#d55e00",
  green: "#009e73",
  orange: "#e69f00",
  purple: "#cc79a7",
  sky: "#56b4e9",
  ink: "#1d2733",
  grey: "#8c96a0",
};

export function bytesOf(base64) {
  return Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
}

export function bitsOf(base64, length) {
  const bytes = bytesOf(base64);
  return Array.from({ length }, (_, i) => (bytes[i >> 3] >> (i & 7)) & 1);
}

/** A set's test in each cohort, with named fields. p and q are base-10 logarithms. */
export function testsOf(set) {
  set.named ??= set.tests.map((values) =>
    Object.fromEntries(data.testFields.map((name, i) => [name, values[i]]))
  );
  return set.named;
}

export function count(value) {
  return value === null ? "–" : Math.round(value).toLocaleString("en-US");
}

export function fixed(value, digits = 2) {
  return value === null ? "–" : value.toFixed(digits).replace("-", "−");
}

export function percent(share) {
  return share === null ? "–" : `${Math.round(100 * share)}%`;
}

export function probability(log10) {
  if (log10 === null) return "–";
  if (log10 >= -3) return (10 ** log10).toPrecision(2);
  const exponent = Math.floor(log10 - Math.log10(0.995));
  return `${(10 ** (log10 - exponent)).toFixed(1)}e−${-exponent}`;
}

export function shortened(text, most) {
  const letters = [...text];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}
