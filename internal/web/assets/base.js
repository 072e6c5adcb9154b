// @ts-check

/**
 * Calls back with each state that the server's web.Watch sends.
 * A hidden tab hangs up, since a browser allows only six connections to a server. The body is marked `data-offline` while the server is away.
 * @template T
 * @param {string} url
 * @param {(state: T) => void} changed
 */
export function live(url, changed) {
  /** @type {EventSource | undefined} */
  let source;
  const connect = () => {
    source?.close();
    if (document.hidden) return;
    source = new EventSource(url);
    source.onmessage = (event) => changed(JSON.parse(event.data));
    source.onopen = () => document.body.toggleAttribute("data-offline", false);
    source.onerror = () => document.body.toggleAttribute("data-offline", true);
  };
  document.addEventListener("visibilitychange", connect);
  connect();
}

let toastTimer = 0;

/**
 * Shows a line of text for a few seconds, and has screen readers say it.
 * @param {string} text
 */
export function toast(text) {
  const box = /** @type {HTMLElement} */ (document.getElementById("toast"));
  box.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => box.replaceChildren(), 5000);
}
