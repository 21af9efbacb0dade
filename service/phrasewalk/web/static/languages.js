// Each language's name and color.

const displayNames = new Intl.DisplayNames(["en"], { type: "language" });
let loadedCodes = [];

export function setLanguages(codes) {
  loadedCodes = [...new Set(["en", ...codes])];
}

export function getLanguageName(code) {
  return displayNames.of(code);
}

/** Steps by the golden angle from blue for English, which keeps any number of languages apart. */
export function getHue(code) {
  return (262 + loadedCodes.indexOf(code) * 137.5) % 360;
}
