// The three views. Each calls the API, and returns its content and a summary for screen readers.

import { buildUrl } from "./url.js";
import { getJson, postOne } from "./api.js";
import { html, createMessage, createHoverListeners } from "./dom.js";
import { NeighborhoodMap } from "./map.js";
import { addParaphrasePaths } from "./neighborhood.js";
import { renderNoParaphrases, renderParaphraseRow, renderScore } from "./rows.js";

const METHODS = {
  best: ["Best", "Candidates from the walks, ordered by a learned ranker. The default."],
  htp: ["Hitting times", "How soon random walks from the phrase arrive (Kok and Brockett)."],
  pivot: ["Pivoting", "One step into another language and back (Bannard and Callison-Burch)."],
};

function renderCard(title, ...content) {
  return html("section", { class: "card" }, html("h2", {}, title), ...content);
}

function renderBackoffNote({ kind, phrases }) {
  const source = kind === "wordnet" ? "WordNet" : phrases.map((phrase) => `“${phrase}”`).join(", ");
  return html("p", {}, `The graph knows too little of this phrase, so these come from ${source}.`);
}

async function showPhrase(query) {
  const { q: phrase, lang, context } = query;
  const [{ paraphrases, backoff }, neighborhood] = await Promise.all([
    getJson("paraphrases", { phrase, lang, context, explain: true }),
    getJson("neighborhood", { phrase, lang }),
  ]);
  // Otherwise the paths may start from another form of the phrase.
  const direct = backoff || context ? [] : paraphrases;
  const map = neighborhood.edges.length > 0 && new NeighborhoodMap(addParaphrasePaths(neighborhood, direct));
  const rows = paraphrases.map((result) => {
    const setHighlight = (isActive) => map && map.highlightNode(isActive && map.findNode(result.lemma ?? result.text));
    return renderParaphraseRow(result, query, createHoverListeners(setHighlight));
  });
  const list = rows.length
    ? renderCard("Paraphrases", backoff && renderBackoffNote(backoff), html("ol", {}, rows))
    : renderNoParaphrases(query);
  const content = map ? html("div", { class: "split" }, list, map.element) : list;
  return { content, summary: `${rows.length} paraphrases` };
}

async function showComparison(query) {
  const { q: phrase, lang } = query;
  const methods = Object.keys(METHODS);
  const answers = await Promise.all(methods.map((method) => getJson("paraphrases", { phrase, lang, method })));
  const rowsByText = new Map();
  const columns = answers.map(({ method, paraphrases }) => {
    const rows = paraphrases.map((result) => {
      const setHighlight = (isActive) => rowsByText.get(result.text).forEach((row) => row.classList.toggle("lit", isActive));
      const row = renderParaphraseRow(result, query, createHoverListeners(setHighlight));
      rowsByText.set(result.text, [...(rowsByText.get(result.text) ?? []), row]);
      return row;
    });
    const [title, description] = METHODS[method];
    return renderCard(title, html("p", {}, description), rows.length ? html("ol", {}, rows) : html("p", {}, "Nothing found."));
  });
  const summary = `${rowsByText.size} paraphrases`;
  if (!rowsByText.size) return { content: renderNoParaphrases(query), summary };
  for (const rows of rowsByText.values()) {
    for (const row of rows) row.classList.toggle("shared", rows.length > 1);
  }
  const note = "Bold: found by more than one method. Each method has its own scale, so compare ranks and not scores.";
  const content = html("div", {}, html("div", { class: "columns" }, columns), html("p", { class: "note" }, note));
  return { content, summary };
}

function renderEdits(sentence, edits) {
  // Offsets count code points, while a JavaScript string counts UTF-16 units.
  const characters = [...sentence];
  const sliceText = (start, end) => characters.slice(start, end).join("");
  const parts = [];
  let offset = 0;
  for (const { start, end, replacement } of edits) {
    parts.push(sliceText(offset, start));
    if (end > start) parts.push(html("del", {}, sliceText(start, end)));
    if (replacement) parts.push(html("ins", {}, replacement));
    offset = end;
  }
  return [...parts, sliceText(offset)];
}

function renderCopyButton(text) {
  async function onclick({ target }) {
    await navigator.clipboard.writeText(text);
    target.textContent = "Copied";
    setTimeout(() => (target.textContent = "Copy"), 1500);
  }
  // Browsers offer the clipboard only over HTTPS and on loopback.
  return navigator.clipboard && html("button", { class: "quiet", onclick }, "Copy");
}

function renderRewriteRow({ text, score, edits }, { sentence, lang }) {
  const link = { class: "text", lang, dir: "auto", href: buildUrl({ view: "sentence", q: text, lang }) };
  const rules = [...new Set(edits.flatMap((edit) => edit.rules))];
  return html(
    "li",
    { class: "row" },
    html("div", { class: "line" }, html("a", link, renderEdits(sentence, edits)), renderScore(score), renderCopyButton(text)),
    html("div", { class: "chips" }, rules.map((rule) => html("span", {}, rule))),
  );
}

async function showSentence({ q, lang }) {
  const answer = await postOne("rewrites", { sentences: [q], lang });
  const rows = answer.rewrites.map((result) => renderRewriteRow(result, answer));
  const content = rows.length
    ? renderCard("Rewrites", html("ol", { class: "rewrites" }, rows))
    : createMessage("No rewrites", "No pattern fits this sentence, and none of its phrases is safe to replace. Check the language, or try another sentence.");
  return { content, summary: `${rows.length} rewrites` };
}

const PHRASES = { en: ["give up", "important", "take part in"], zh: ["帮助", "漂亮"], de: ["schnell"], fr: ["commencer"] };
const SENTENCES = { en: ["We need to buy a big table."], zh: ["你能不能帮我？", "请把门关上。"] };

export const VIEWS = {
  phrase: {
    show: showPhrase,
    item: "Phrase",
    action: "Walk",
    headline: "How else could you say it?",
    description: "Type a word or a short phrase. Phrases that share translations tend to share a meaning.",
    examples: PHRASES,
  },
  sentence: {
    show: showSentence,
    item: "Sentence",
    action: "Rewrite",
    headline: "The same thing, in other words",
    description: "Type a sentence to see it rewritten, with each change marked.",
    examples: SENTENCES,
  },
  compare: {
    show: showComparison,
    item: "Phrase",
    action: "Compare",
    headline: "Three methods, side by side",
    description: "Type a phrase to see how the ranker, hitting times and pivoting each answer.",
    examples: PHRASES,
  },
};
