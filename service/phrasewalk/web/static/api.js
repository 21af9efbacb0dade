// Calls to the service. The API key stays in this tab, and never enters a URL.

const STORAGE_KEY = "phrasewalk-key";

export class ApiError extends Error {
  constructor({ status, detail }) {
    super(detail);
    this.status = status;
  }
}

export function storeApiKey(key) {
  // A key is printable ASCII. fetch would throw on other characters before the service could reject them.
  sessionStorage.setItem(STORAGE_KEY, key.trim().replace(/[^!-~]/g, "?"));
}

export function hasApiKey() {
  return Boolean(sessionStorage.getItem(STORAGE_KEY));
}

async function fetchJson(url, { headers = {}, ...request } = {}) {
  if (hasApiKey()) headers.Authorization = `Bearer ${sessionStorage.getItem(STORAGE_KEY)}`;
  const response = await fetch(url, { ...request, headers }).catch(() => {
    throw new ApiError({ detail: "The service did not answer. Check that it is still running." });
  });
  // A proxy in front of the service may answer with an HTML page.
  const body = await response.json().catch(() => null);
  if (response.ok && body) return body;
  const detail = body?.detail ?? `The service answered with status ${response.status}.`;
  throw new ApiError({ status: response.status, detail });
}

export function getJson(path, parameters = {}) {
  const entries = Object.entries(parameters).filter(([, value]) => value);
  return fetchJson(`v1/${path}?${new URLSearchParams(entries)}`);
}

/** Posts a batch of one, and returns its only result. */
export async function postOne(path, body) {
  const headers = { "Content-Type": "application/json" };
  const { results } = await fetchJson(`v1/${path}`, { method: "POST", headers, body: JSON.stringify(body) });
  if (results[0].error) throw new ApiError(results[0].error);
  return results[0];
}
