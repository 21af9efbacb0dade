// The elements that the ranked lists share.

import { buildUrl } from "./url.js";
import { html, createMessage } from "./dom.js";
import { getHue, getLanguageName } from "./languages.js";

const MAX_PIVOTS = 4;

export function renderScore(score) {
  return [
    html("span", { class: "bar", "--share": `${Math.min(1, score) * 100}%` }),
    html("span", { class: "score", title: `Score ${score}` }, score.toFixed(score < 0.1 ? 3 : 2)),
  ];
}

function renderPivotChip({ pivot, lang }) {
  const link = { href: buildUrl({ q: pivot, lang }), title: getLanguageName(lang), tabindex: -1 };
  return html("a", { ...link, class: "pivot", lang, dir: "auto", "--hue": getHue(lang) }, pivot, html("small", {}, lang));
}

export function renderParaphraseRow({ text, lemma, score, explanation }, { view, lang }, listeners) {
  const base = lemma ?? text;
  const link = { class: "text", lang, href: buildUrl({ view, q: base, lang }) };
  const pivots = explanation?.paths.slice(0, MAX_PIVOTS).map(renderPivotChip);
  return html(
    "li",
    { class: "row", ...listeners },
    html(
      "div",
      { class: "line" },
      html("a", link, html("bdi", {}, text), base !== text && html("small", {}, base)),
      renderScore(score),
    ),
    pivots && html("div", { class: "chips" }, pivots.length ? pivots : "no shared translation"),
  );
}

export function renderNoParaphrases({ q, lang }) {
  const asSentence = { class: "quiet", href: buildUrl({ view: "sentence", q, lang }) };
  return createMessage(
    `No paraphrases for “${q}”`,
    `The loaded translations offer no other way to say it in ${getLanguageName(lang)}. ` +
      "Check the spelling and the language, or try a shorter phrase.",
    html("a", asSentence, "Rewrite it as a sentence"),
  );
}
