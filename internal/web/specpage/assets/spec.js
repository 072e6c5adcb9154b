// @ts-check
// The review page: it keeps the text, the highlights and the cards in step with the server.
import { live, toast } from "../../assets/base.js";
import { $, confirmed, send, server } from "./page.js";
import { article, away, find, leaveOff, rangeOf, refreshImages, replace, reveal, selected, step } from "./text.js";
import { newCard, orphans, Thread } from "./thread.js";

/** @typedef {import("./page.js").State} State */

/** @type {Map<string, Thread>} */
const threads = new Map();
/** @type {Thread[]} those that are not resolved, in the order of the text */
let open = [];
/** @type {Thread | undefined} */
let active;
/** @type {Set<Thread>} those begun here that the server has yet to answer for */
const awaited = new Set();
/** @type {Set<Thread>} those of them that did not reach it */
const stranded = new Set();
let loaded = false;
/** @type {Thread | undefined} the last that was begun here */
let begun;
let revision = 0;
let updates = Promise.resolve();

/** @param {State} state */
const receive = (state) => (updates = updates.then(() => show(state)).catch(() => toast("The spec could not be fetched; reload the page.")));

/** @param {State} state */
async function show(state) {
  if (state.cards && state.version !== article.dataset.version) {
    const fetched = await (await fetch("document")).json();
    state = fetched.state;
    replace(fetched.html, state.version);
  } else if (state.cards && state.revision < revision) {
    return; // an answer has overtaken this event
  }
  Object.assign($("#problem"), { hidden: !state.problem, textContent: `${state.problem?.split("; give")[0]}. What is shown may be out of date.` });
  if (!state.cards) return;
  revision = state.revision;
  refreshImages(state.images);
  $("#queued").hidden = !state.queued;

  for (const card of state.cards) {
    const thread = threads.get(card.id) ?? new Thread(card, backToText);
    if (threads.has(card.id) && card.status === "answered" && card.replies.length > thread.card.replies.length) toast(`New reply to “${card.body.slice(0, 40)}”`);
    threads.set(card.id, thread);
    thread.update(card);
  }
  const present = new Set(state.cards.map((card) => card.id));
  if (!loaded) for (const card of orphans(new Set(threads.keys()))) stranded.add(new Thread(card, backToText));
  loaded = true;
  for (const thread of stranded) resume(thread, present.has(thread.card.id));
  for (const thread of threads.values()) {
    if (!present.has(thread.card.id) && !awaited.has(thread)) drop(thread);
  }
  arrange();
}

/** @param {Thread} thread one that the server does not have */
const drop = (thread) => thread.update({ ...thread.card, status: "deleted", start: 0, end: 0 });

function arrange() {
  for (const [id, thread] of threads) {
    if (thread.card.status !== "deleted" || thread.dirty) continue; // unsaved text stays, to be copied
    thread.element.remove();
    threads.delete(id);
  }
  /** @param {Thread} t */
  const rank = ({ card }) => (card.outdated ? Number.MAX_SAFE_INTEGER : card.start);
  const sorted = [...threads.values()].sort((a, b) => rank(a) - rank(b));
  const closed = sorted.filter((t) => t.card.status === "resolved" && !t.writing);
  open = sorted.filter((t) => !closed.includes(t));

  const focused = /** @type {HTMLElement} */ (document.activeElement);
  for (const [list, members] of new Map([[$("#open"), open], [$("#resolved"), closed]])) {
    members.forEach(({ element }, i) => list.children[i] === element || list.insertBefore(element, list.children[i] ?? null));
  }
  if (focused !== document.activeElement) focused.focus({ preventScroll: true }); // a moved element loses the focus

  const pending = open.filter((t) => t.card.status === "pending").length;
  const submit = $("#submit"), label = pending ? `Submit ${pending}` : "Submit";
  submit.toggleAttribute("disabled", !pending);
  if (submit.dataset.label) submit.dataset.label = label; // it is asking for confirmation
  else submit.textContent = label;
  $("#count").textContent = String(open.length);
  $("#hint").hidden = threads.size > 0;
  $("#closed").hidden = !closed.length;
  $("#closed summary").textContent = `${closed.length} resolved`;
  highlight();
}

/** @param {Thread} thread */
const placed = ({ card }) => card.end > card.start;

function highlight() {
  /** @type {(name: string, members: Thread[]) => unknown} */
  const paint = (name, members) => CSS.highlights.set(name, new Highlight(...members.filter(placed).map((t) => rangeOf(t.card))));
  if (!CSS.highlights) return;
  for (const kind of ["remark", "question"]) {
    paint(kind, open.filter((t) => t.element.dataset.kind === kind));
    paint(`active-${kind}`, active?.element.dataset.kind === kind ? [active] : []);
  }
}

/** @param {Thread | undefined} thread */
function activate(thread) {
  active?.element.classList.remove("active");
  active = thread;
  thread?.element.classList.add("active");
  if (thread && placed(thread)) leaveOff(thread.card);
  highlight();
}

/** @param {Thread} thread */
function visit(thread) {
  sheet(true);
  activate(thread);
  (thread.writing ? thread.input : thread.element).focus({ preventScroll: true });
  const list = $("#threads"), box = thread.element.getBoundingClientRect(), frame = list.getBoundingClientRect();
  list.scrollBy(0, Math.min(box.top - frame.top - 8, Math.max(0, box.bottom - frame.bottom + 8)));
  if (placed(thread)) reveal(thread.card);
}

/** @param {boolean} raised whether the comments cover the text, on a narrow screen */
function sheet(raised) {
  Object.assign($("#sheet"), { ariaExpanded: String(raised), textContent: raised ? "Hide" : "Show" });
}

function backToText() {
  arrange();
  article.focus({ preventScroll: true });
}

/**
 * Opens the editor before the server has answered, so that it gets the very next key.
 * @param {import("./page.js").Span | undefined} span nothing for the whole spec
 * @param {string} kind
 */
async function begin(span, kind) {
  getSelection()?.removeAllRanges();
  if (begun?.card.status === "draft" && !begun.dirty) send("discard", { id: begun.card.id, seen: [begun.card.writing?.text ?? ""] });
  const id = crypto.getRandomValues(new Uint32Array(1))[0].toString(16).padStart(8, "0");
  const thread = (begun = new Thread(newCard(id, kind, { quote: span && rangeOf(span).toString(), ...span }), backToText));
  announce(thread);
  thread.change({});
  arrange();
  visit(thread);
}

/**
 * Tells the server of a new comment. If it cannot be reached, the comment stays, and is resumed when it is back.
 * @param {Thread} thread
 */
async function announce(thread) {
  const { id, start, end } = thread.card;
  threads.set(id, thread);
  awaited.add(thread);
  const accepted = await send("begin", { id, ...(placed(thread) && { start, end, version: article.dataset.version }) });
  if (!accepted && !server.reached) return void stranded.add(thread);
  awaited.delete(thread);
  if (!accepted) drop(thread), arrange();
}

/**
 * Hands the server a stranded comment. The spec may have changed meanwhile: if its text is gone, it quotes that.
 * @param {Thread} thread
 * @param {boolean} arrived whether only the answer was lost
 */
function resume(thread, arrived) {
  stranded.delete(thread);
  awaited.delete(thread);
  if (arrived) return thread.change({});
  const { quote, start } = thread.card, span = quote ? find(quote, start) : undefined;
  if (quote && !span) thread.input.value = `“${quote}”\n\n${thread.input.value}`;
  thread.card = { ...thread.card, quote: span && quote, start: 0, end: 0, ...span };
  announce(thread);
  thread.change({ reply: false, text: thread.input.value });
}

/** @param {string} kind */
function beginOnSelection(kind) {
  const span = selected();
  if (span) begin(span, kind);
  else toast("Select some text first: with the mouse, or with j and k.");
}

/** Puts the Comment button under the selection. On a touch screen the stylesheet keeps it clear of the system's own menu. */
function offer() {
  const span = selected(), button = $("#comment");
  button.hidden = !span;
  if (!span) return;
  const box = rangeOf({ start: span.end - 1, end: span.end }).getBoundingClientRect();
  button.style.setProperty("--x", `${Math.max(8, Math.min(box.right - button.offsetWidth / 2, innerWidth - button.offsetWidth - 24)) + scrollX}px`);
  button.style.setProperty("--y", `${box.bottom + scrollY + 8}px`);
}

/** @param {number} by */
function hop(by) {
  const at = active ? open.indexOf(active) : -1, next = open.at((at < 0 ? Math.min(by, 0) : at + by) % open.length);
  if (next) visit(next);
}

/** @type {Record<string, (shift: boolean) => unknown>} */
const keys = {
  j: (shift) => step("passage", true, shift),
  k: (shift) => step("passage", false, shift),
  l: (shift) => step("sentence", true, shift),
  h: (shift) => step("sentence", false, shift),
  w: (shift) => step("word", true, shift),
  b: (shift) => step("word", false, shift),
  c: () => beginOnSelection("remark"),
  q: () => beginOnSelection("question"),
  n: () => hop(1),
  p: () => hop(-1),
  "?": () => $("#keys").togglePopover(),
};

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLTextAreaElement) return;
  const act = keys[event.key.toLowerCase()];
  if (act) event.preventDefault(), act(event.shiftKey);
  else if (event.key === "Escape") getSelection()?.removeAllRanges(), activate(undefined), sheet(false);
});
document.addEventListener("selectionchange", offer);
article.addEventListener("pointerdown", () => document.body.classList.add("selecting"));
for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => document.body.classList.remove("selecting"));

article.addEventListener("click", ({ clientX: x, clientY: y }) => {
  if (selected()) return;
  /** @param {Range} range */
  const hit = (range) =>
    away(range.startContainer) <= 0 && away(range.endContainer) >= 0 && [...range.getClientRects()].some((r) => r.left <= x && x <= r.right && r.top <= y && y <= r.bottom);
  const under = open.filter((t) => placed(t) && hit(rangeOf(t.card)));
  if (under.length) visit(under[(under.findIndex((t) => t === active) + 1) % under.length]); // each click goes to the next of those that overlap
  else activate(undefined);
});
for (const type of ["click", "focusin"]) {
  $("#threads").addEventListener(type, ({ target }) => {
    const element = /** @type {HTMLElement} */ (target), thread = threads.get(element.closest(".thread")?.getAttribute("data-id") ?? "");
    if (!thread) return;
    activate(thread);
    sheet(true); // so that it stays in view if the window narrows
    if (type === "click" && element.closest(".quote")) reveal(thread.card);
  });
}

// Acting on the press matters on a phone, where a tap clears the selection before its click arrives.
$("#comment").addEventListener("pointerdown", (event) => (event.preventDefault(), beginOnSelection("remark")));
$("#comment").addEventListener("touchstart", (event) => event.preventDefault());
$("#comment").addEventListener("click", () => selected() && beginOnSelection("remark"));
$("#general").addEventListener("click", () => begin(undefined, "remark"));
$("#sheet").addEventListener("click", () => sheet($("#sheet").ariaExpanded !== "true"));
$("#submit").addEventListener("click", async () => {
  const unsaved = open.find((t) => t.dirty);
  if (unsaved && !confirmed($("#submit"), "Leave drafts out?")) return;
  if (await send("submit")) toast("Submitted. Replies will appear here."), backToText();
});

server.changed = receive;
live("events", receive);
