// Keeps the form, the URL and the results in sync.

import { buildUrl, readQuery } from "./url.js";
import { getJson, hasApiKey, storeApiKey } from "./api.js";
import { html, createMessage } from "./dom.js";
import { getLanguageName, setLanguages } from "./languages.js";
import { VIEWS } from "./views.js";

const MAX_TRAIL_LENGTH = 8;
const select = (selector) => document.querySelector(selector);
const form = select("#ask");
const results = select("#results");

let languages = [];
let latestRequestId = 0;

async function loadStats() {
  const stats = await getJson("stats");
  languages = Object.keys(stats.languages);
  setLanguages(languages);
  const byName = languages.toSorted((a, b) => getLanguageName(a).localeCompare(getLanguageName(b)));
  form.elements.lang.replaceChildren(...byName.map((code) => new Option(getLanguageName(code), code)));
  const phrases = Object.values(stats.languages).reduce((sum, count) => sum + count, 0);
  select("#size").textContent = `${phrases.toLocaleString("en")} phrases in ${languages.length} languages`;
  select("#demo").hidden = !stats.demo;
}

function fillForm({ view, q, lang, context }) {
  const { item, action } = VIEWS[view];
  document.title = q ? `${q} · Phrasewalk` : "Phrasewalk";
  Object.assign(form.elements.q, { value: q, placeholder: `Type a ${item.toLowerCase()}`, ariaLabel: item });
  form.elements.context.value = context;
  form.className = view;
  form.querySelector("button").textContent = action;
  select("#context-field").hidden = view !== "phrase";
  for (const tab of document.querySelectorAll("[data-view]")) {
    const target = tab.dataset.view;
    tab.href = buildUrl({ view: target, lang, q: VIEWS[target].item === item ? q : "" });
    tab.ariaCurrent = target === view ? "page" : null;
  }
}

function drawTrail() {
  const trail = history.state?.trail ?? [];
  const links = trail.map((query) => html("a", { href: buildUrl(query), lang: query.lang }, query.q));
  select("#trail").replaceChildren(...(links.length > 1 ? links : []));
}

function renderWelcome(view) {
  const { headline, description, examples } = VIEWS[view];
  const links = Object.entries(examples)
    .filter(([lang]) => languages.includes(lang))
    .flatMap(([lang, texts]) => texts.map((q) => html("a", { class: "quiet", lang, href: buildUrl({ view, q, lang }) }, q)));
  return { content: createMessage(headline, description, html("div", { class: "chips" }, links)), summary: "" };
}

function renderError({ status, message: detail }) {
  if (status === 401) {
    const title = hasApiKey() ? "That key was not accepted" : "This service needs an API key";
    return { content: createMessage(title, "Ask whoever runs it. The key stays in this tab."), locked: true };
  }
  const isClientError = status < 500;
  const content = createMessage(
    isClientError ? "That did not work" : "The service cannot answer now",
    detail,
    !isClientError && html("button", { class: "quiet", onclick: render }, "Try again"),
  );
  content.role = "alert";
  return { content };
}

async function loadView(query) {
  if (!languages.length) await loadStats();
  const lang = query.lang || (languages.includes("en") ? "en" : languages[0]);
  if (languages.includes(lang)) form.elements.lang.value = lang;
  return query.q ? VIEWS[query.view].show({ ...query, lang }) : renderWelcome(query.view);
}

async function render() {
  const requestId = ++latestRequestId;
  const query = readQuery();
  fillForm(query);
  drawTrail();
  results.ariaBusy = true;
  const { content, summary = "", locked = false } = await loadView(query).catch(renderError);
  // A slow answer must not replace that of a later query.
  if (requestId !== latestRequestId) return;
  const hadFocus = results.contains(document.activeElement);
  results.replaceChildren(content);
  results.ariaBusy = false;
  select("#status").textContent = summary;
  form.hidden = locked;
  select("#unlock").hidden = !locked;
  if (locked) select("#unlock input").focus();
  else if (hadFocus) results.focus({ preventScroll: true });
}

function navigate(url, extendsTrail) {
  const from = readQuery();
  const trail = history.state?.trail ?? (from.q ? [from] : []);
  history[url === location.search ? "replaceState" : "pushState"](null, "", url);
  const to = readQuery();
  if (extendsTrail && to.view === from.view && to.view !== "sentence") {
    const trailIndex = trail.findIndex(({ q, lang }) => q === to.q && lang === to.lang);
    const before = trailIndex < 0 ? trail : trail.slice(0, trailIndex);
    history.replaceState({ trail: [...before, to].slice(-MAX_TRAIL_LENGTH) }, "");
  }
  scrollTo(0, 0);
  render();
}

/** Selects the language if the script of the text is unambiguous. */
function selectLanguageByScript() {
  const { q, lang } = form.elements;
  const inHan = ["zh", "ja", "yue", "ko"].includes(lang.value);
  const onlyHan = /^[\p{sc=Han}\P{L}]+$/u.test(q.value) && /\p{sc=Han}/u.test(q.value);
  const onlyLatin = /^[\p{sc=Latin}\P{L}]+$/u.test(q.value) && /\p{sc=Latin}/u.test(q.value);
  const detectedLanguage = !inHan && onlyHan ? "zh" : inHan && onlyLatin ? "en" : null;
  if (languages.includes(detectedLanguage)) lang.value = detectedLanguage;
}

function submitQuery() {
  const { view } = readQuery();
  const { q, lang, context } = Object.fromEntries(new FormData(form));
  navigate(buildUrl({ view, q: q.trim(), lang, context: view === "phrase" ? context.trim() : "" }));
}

function moveFocus(step) {
  const focusTargets = [form.elements.q, ...results.querySelectorAll("a.text, .message a")];
  const focusIndex = Math.max(0, focusTargets.indexOf(document.activeElement));
  focusTargets[Math.max(0, Math.min(focusTargets.length - 1, focusIndex + step))].focus();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  submitQuery();
});
form.elements.lang.addEventListener("change", submitQuery);
form.elements.q.addEventListener("input", (event) => event.isComposing || selectLanguageByScript());
form.elements.q.addEventListener("compositionend", selectLanguageByScript);
// The context of one phrase seldom contains the next phrase.
form.elements.q.addEventListener("change", () => {
  const { q, context } = form.elements;
  if (context.value === readQuery().context && !context.value.includes(q.value.trim())) context.value = "";
});

select("#unlock").addEventListener("submit", (event) => {
  event.preventDefault();
  storeApiKey(event.target.elements.key.value);
  event.target.reset();
  render();
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='?']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  navigate(link.getAttribute("href"), Boolean(link.closest("main")));
});

document.addEventListener("keydown", (event) => {
  // An input method uses the arrow keys to choose characters.
  if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape" || (event.key === "/" && !event.target.matches("input"))) {
    form.elements.q.focus();
    form.elements.q.select();
  } else if (["ArrowDown", "ArrowUp"].includes(event.key) && event.target.matches("#ask input, #results, #results *")) {
    moveFocus(event.key === "ArrowDown" ? 1 : -1);
  } else {
    return;
  }
  event.preventDefault();
});

addEventListener("popstate", render);
render();
