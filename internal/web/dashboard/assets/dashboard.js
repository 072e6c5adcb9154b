// @ts-check
// Every page works without this. It keeps a page up to date, sends forms without leaving it, and adds keys.

// This path is the file's own in the source tree, and a browser resolves it to /assets/base.js.
import { live, toast } from "../../assets/base.js";

/** @typedef {{refs: string, running: string}} State The digest of each region that the server can redraw. */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {Response} response */
const parse = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");

/**
 * Puts a fresh page's region in place of ours. What the reader opened or closed, and the focus, stay as they were.
 * @param {keyof State} id
 * @param {Document} page
 */
function replace(id, page) {
  const fresh = page.getElementById(id);
  if (!fresh) return;
  for (const details of byId(id).querySelectorAll("details[data-toggled]")) {
    const twin = page.getElementById(details.id);
    twin?.toggleAttribute("open", details.hasAttribute("open"));
    twin?.setAttribute("data-toggled", "");
  }
  const focused = byId(id).contains(document.activeElement) ? document.activeElement : null;
  const near = focused?.id || focused?.closest(".finding")?.id;
  const href = focused?.getAttribute("href");
  byId(id).replaceWith(fresh);
  const target = href ? fresh.querySelector(`a[href="${CSS.escape(href)}"]`) : near && byId(near);
  if (target instanceof HTMLElement) (target.querySelector("summary") ?? target).focus({ preventScroll: true });
  relativeTimes();
}

/** Whether a redraw would take away something that the reader is in the middle of. */
function busy() {
  const typing = document.activeElement?.matches("#refs :is(input, select)");
  return typing || document.querySelector(".ask[open]") || getSelection()?.isCollapsed === false;
}

/** @type {State | undefined} */
let latest;
let redrawing = false;

async function catchUp() {
  if (!latest || redrawing) return;
  const state = latest;
  latest = undefined;
  redrawing = true;
  try {
    if (state.running !== byId("running").dataset.digest) replace("running", await parse(await fetch("/running")));
    if (state.refs === byId("refs").dataset.digest) return;
    const page = busy() ? null : await parse(await fetch(location.href));
    if (page && !busy()) replace("refs", page);
    else latest ??= state;
  } catch {
    // The server is away. It sends its state again when it is back.
  } finally {
    redrawing = false;
  }
}

/** @param {SubmitEvent} event */
async function send(event) {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || form.method !== "post") return;
  event.preventDefault();
  if (form.ariaBusy) return;
  const body = new URLSearchParams([...new FormData(form, event.submitter)].map(([name, value]) => [name, String(value)]));
  form.ariaBusy = "true";
  try {
    const response = await fetch(form.action, { method: "POST", body });
    const page = await parse(response);
    if (!response.ok) return toast((page.querySelector("main p") ?? page.body).textContent ?? "");
    replace("refs", page);
    toast(form.dataset.done ?? "");
  } catch {
    toast("The server did not answer. Is git review dashboard still running?");
  } finally {
    form.ariaBusy = null;
  }
}

/** @param {KeyboardEvent} event */
function press(event) {
  const from = /** @type {HTMLElement} */ (event.target);
  if (event.key === "Escape") {
    const ask = from.closest(".ask[open]");
    ask?.removeAttribute("open");
    ask?.querySelector("summary")?.focus();
  }
  if (event.ctrlKey || event.metaKey || event.altKey || from.matches("input, select, textarea")) return;
  if (event.key === "/") {
    event.preventDefault();
    byId("search").focus();
  } else if (event.key === "j" || event.key === "k") {
    const stops = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-stop]")]).filter((stop) => stop.checkVisibility());
    const side = event.key === "j" ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
    (event.key === "j" ? stops : stops.reverse()).find((stop) => from.compareDocumentPosition(stop) & side)?.focus();
  }
}

/** @param {MouseEvent} event */
function click(event) {
  const target = /** @type {Element} */ (event.target);
  for (const ask of document.querySelectorAll(".ask[open]")) if (!ask.contains(target)) ask.removeAttribute("open");
  const details = target.closest("summary")?.parentElement;
  if (details?.matches(".ask")) setTimeout(() => /** @type {HTMLElement | null} */ (details.querySelector("input[required]"))?.focus());
  else details?.setAttribute("data-toggled", "");
}

const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });

function relativeTimes() {
  /** @type {[Intl.RelativeTimeFormatUnit, number][]} */
  const units = [["day", 86400], ["hour", 3600], ["minute", 60]];
  for (const time of document.querySelectorAll("time")) {
    const seconds = (Date.now() - Date.parse(time.dateTime)) / 1000;
    const unit = units.find(([, length]) => seconds >= length);
    if (seconds > -60 && seconds < 30 * 86400) time.textContent = unit ? relative.format(-Math.floor(seconds / unit[1]), unit[0]) : "just now";
  }
}

document.addEventListener("submit", send);
document.addEventListener("keydown", press);
document.addEventListener("click", click);
live("/events", (/** @type {State} */ state) => {
  latest = state;
  catchUp();
});
setInterval(catchUp, 1000);
setInterval(relativeTimes, 30_000);
relativeTimes();
