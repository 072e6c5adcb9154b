// @ts-check
// One comment's card. It lives as long as the comment, so no update disturbs its editor.
import { $, clone, confirmed, send } from "./page.js";

/**
 * @typedef {import("./page.js").Card} Card
 * @typedef {import("./page.js").Writing} Writing
 */

/** @type {Record<string, string>} */
const tones = { draft: "plain", pending: "warn", submitted: "info", answered: "good", resolved: "plain", deleted: "bad" };

/** @param {string} word */
const capital = (word) => word.charAt(0).toUpperCase() + word.slice(1);

/**
 * Holds what was typed until the server has it too. A browser may refuse, and the server's copy is then the only one.
 * @param {(storage: Storage) => string | null | void} use
 */
function locally(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

/** @param {Card} card */
const stored = ({ writing, body }) => [writing?.text ?? "", body];

const keyPrefix = `draft:${location.pathname}`;

/**
 * @param {string} id
 * @param {string} kind
 * @param {Partial<Card>} place
 * @returns {Card} a comment that the server does not have yet
 */
export const newCard = (id, kind, place) => ({ id, kind, status: "draft", body: "", outdated: false, replies: [], start: 0, end: 0, ...place, writing: { reply: false, kind, text: "" } });

/**
 * @param {Set<string>} known the ids of the server's comments
 * @returns {Card[]} one for each text that this browser holds for any other comment
 */
export function orphans(known) {
  /** @type {Card[]} */
  const cards = [];
  locally((storage) => {
    for (const [key, value] of Object.entries(storage)) {
      const id = key.slice(keyPrefix.length);
      if (!key.startsWith(keyPrefix) || known.has(id)) continue;
      const { kind, text, place } = JSON.parse(value);
      if (text?.trim()) cards.push(newCard(id, kind, place));
      else storage.removeItem(key);
    }
  });
  return cards;
}

export class Thread {
  element = clone("#thread");
  form = $("form", this.element);
  input = /** @type {HTMLTextAreaElement} */ ($("textarea", this.element));
  /** @type {Writing | undefined} set while the editor is open */
  writing;
  #shown = "";
  #timer = 0;
  #saving = false;
  /** Whether the editor has changes that the server lacks. */
  #ahead = false;
  /** @type {string[]} the stored texts that the editor began from; the server keeps any other that it would replace */
  #seen;

  /**
   * @param {Card} card
   * @param {() => void} done is called when the keyboard should go back to the text
   */
  constructor(card, done) {
    this.card = card;
    this.done = done;
    this.key = keyPrefix + card.id;
    this.element.dataset.id = card.id;
    const unsent = locally((s) => s.getItem(this.key));
    const { seen = stored(card), place: _, ...writing } = JSON.parse(unsent ?? "{}");
    this.#seen = seen;
    this.writing = unsent ? writing : card.writing;
    this.input.value = this.writing?.text ?? "";
    if (unsent) this.change({});

    /** @type {(selector: string, act: (button: HTMLElement) => unknown) => void} */
    const on = (selector, act) => $(selector, this.element).addEventListener("click", () => act($(selector, this.element)));
    on(".reply", () => this.#open({ reply: true, kind: this.card.kind, text: "" }));
    on(".edit", () => this.#open({ reply: false, kind: this.card.kind, text: this.card.body }));
    on(".delete", (button) => confirmed(button, "Really delete?") && send("delete", { id: card.id }).then(done));
    on(".resolve", () => send(this.card.status === "resolved" ? "reopen" : "resolve", { id: card.id }).then(done));
    on(".cancel", (button) => (!this.dirty || confirmed(button, "Discard?")) && this.#finish("discard"));
    for (const kind of ["remark", "question"]) on(`[value=${kind}]`, () => (this.change({ kind }), this.input.focus()));
    this.input.addEventListener("input", () => this.change({ text: this.input.value }));
    this.form.addEventListener("submit", (event) => (event.preventDefault(), this.#finish("save")));
    this.form.addEventListener("keydown", (event) => {
      if (event.isComposing) return;
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.#finish("save");
      else if (event.key === "Escape") this.dirty ? done() : this.#finish("discard");
    });
  }

  /** Whether the editor holds text that is not saved as a comment. */
  get dirty() {
    const text = this.writing?.text.trim();
    return Boolean(text && (this.writing?.reply || text !== this.card.body));
  }

  /** @param {Writing} writing */
  #open(writing) {
    this.writing = writing;
    this.input.value = writing.text;
    this.update(this.card);
    this.input.focus();
  }

  /** @param {Partial<Writing>} part */
  change(part) {
    if (!this.writing) return;
    const writing = (this.writing = { ...this.writing, ...part });
    this.#ahead = true;
    this.#hold();
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(async () => {
      if (!(await send("keep", () => ({ id: this.card.id, ...writing, seen: this.#seen })))) return;
      this.#seen = [writing.text, this.card.body];
      if (this.writing !== writing) return this.#hold();
      this.#ahead = false;
      locally((s) => s.removeItem(this.key));
      this.update(this.card);
    }, 400);
    this.update(this.card);
  }

  #hold() {
    const { quote, start } = this.card;
    locally((s) => s.setItem(this.key, JSON.stringify({ ...this.writing, seen: this.#seen, place: { quote, start } })));
  }

  /** Takes up what another tab has stored, unless this one is being typed in. */
  #follow() {
    const texts = stored(this.card);
    if (this.#ahead || this.#saving || texts.every((text, i) => text === this.#seen[i])) return;
    this.#seen = texts;
    this.writing = this.card.writing;
    this.input.value = this.writing?.text ?? "";
  }

  /** @param {"save" | "discard"} action */
  async #finish(action) {
    if (this.#saving) return;
    clearTimeout(this.#timer);
    this.#saving = this.input.readOnly = true;
    const finished = await send(action, () => ({ id: this.card.id, ...this.writing, seen: this.#seen }));
    this.#saving = this.input.readOnly = false;
    if (!finished) return;
    locally((s) => s.removeItem(this.key));
    this.#ahead = false;
    this.writing = undefined;
    this.update(this.card);
    this.done();
  }

  /** @param {Card} card */
  update(card) {
    this.card = card;
    this.#follow();
    const { element, writing } = this, editing = Boolean(writing && !writing.reply);
    /** @type {(selector: string, text: string | undefined) => HTMLElement} */
    const set = (selector, text) => Object.assign($(selector, element), { textContent: text ?? "", hidden: !text });
    const shown = JSON.stringify([{ ...card, writing: null, start: 0, end: 0 }, writing?.reply, writing?.kind]);
    if (shown === this.#shown) return;
    this.#shown = shown;

    const kind = writing && editing ? writing.kind : card.kind;
    const lines = card.line_start === card.line_end ? `line ${card.line_start}` : `lines ${card.line_start}–${card.line_end}`;
    const where = card.line_start ? lines : card.quote ? "" : "whole spec";
    element.ariaLabel = `${capital(kind)}, ${where || "outdated"}`;
    element.dataset.kind = kind;
    element.toggleAttribute("data-outdated", card.outdated);
    set(".kind", capital(kind));
    set(".where", where).title = card.section ?? "";
    set(".status", capital(card.status)).className = `badge status ${tones[card.status]}`;
    const drift = set(".drift", card.outdated ? "Outdated" : card.current && "Text changed");
    drift.classList.toggle("bad", card.outdated);
    drift.title = card.outdated ? "This text is no longer in the spec" : `It now reads: ${card.current}`;
    set(".quote span", card.quote);
    Object.assign($(".quote", element), { hidden: !card.quote, disabled: card.outdated });
    set(".body", editing ? "" : card.body);
    set(".resolve", card.status === "resolved" ? "Reopen" : "Resolve");
    $(".replies", element).replaceChildren(
      ...card.replies.map(({ author, body, created }) => {
        const message = clone("#message");
        message.classList.toggle("own", author === "reviewer");
        $("strong", message).textContent = author === "reviewer" ? "You" : author;
        $("time", message).textContent = new Date(created).toLocaleString(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });
        $("p", message).textContent = body;
        return message;
      }),
    );

    this.form.hidden = !writing;
    $(".actions", element).hidden = Boolean(writing);
    $(".kinds", element).hidden = !editing;
    for (const button of element.querySelectorAll(".kinds button")) button.ariaPressed = String(button.getAttribute("value") === kind);
    this.input.ariaLabel = this.input.placeholder = editing ? `Your ${kind}` : "Your reply";
  }
}
