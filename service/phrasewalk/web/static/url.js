// The URL holds the whole query, so every result can be shared, bookmarked and restored from history.

const VIEWS = ["phrase", "sentence", "compare"];

export function readQuery() {
  const parameters = new URLSearchParams(location.search);
  const view = VIEWS.includes(parameters.get("view")) ? parameters.get("view") : "phrase";
  const [q, lang, context] = ["q", "lang", "context"].map((name) => parameters.get(name)?.trim() ?? "");
  return { view, q, lang, context };
}

export function buildUrl({ view = "phrase", q, lang, context }) {
  const parts = { view: view === "phrase" ? "" : view, q, lang, context };
  return `?${new URLSearchParams(Object.entries(parts).filter(([, value]) => value))}`;
}
