// @ts-check
// The rendered spec. A place in it is an offset in its textContent, which the server knows too.
import { $ } from "./page.js";

/** @typedef {import("./page.js").Span} Span */

export const article = $("#document");

/** @type {{node: Text, start: number}[]} */
let pieces = [];
let text = "";
/** @type {Element[]} */
let headings = [];
/** @type {WeakMap<Node, string>} */
const arrived = new WeakMap();

/**
 * @param {Node} node
 * @returns {string} as it was when first asked for, so before this page changed it
 */
function markup(node) {
  if (!arrived.has(node)) arrived.set(node, node instanceof Element ? node.outerHTML : (node.textContent ?? ""));
  return arrived.get(node) ?? "";
}

function index() {
  pieces = [];
  text = "";
  for (const walker = document.createTreeWalker(article, NodeFilter.SHOW_TEXT); walker.nextNode(); ) {
    const node = /** @type {Text} */ (walker.currentNode);
    pieces.push({ node, start: text.length });
    text += node.data;
  }
  headings = [...article.querySelectorAll("h1, h2, h3")];
  const links = headings.map((heading) =>
    Object.assign(document.createElement("a"), { href: `#${heading.id}`, textContent: heading.textContent || "Untitled", className: heading.localName }),
  );
  $("#outline").replaceChildren(...links);
  markSection();
}

/**
 * @template T
 * @param {T[]} list
 * @param {(item: T) => boolean} holds of some first items, and of no others
 * @returns {number} the index of the last of those, or 0
 */
function lastWhere(list, holds) {
  let low = 0;
  for (let high = list.length; high - low > 1; ) {
    const middle = (low + high) >> 1;
    if (holds(list[middle])) low = middle;
    else high = middle;
  }
  return low;
}

/** @param {Node} node */
const partOf = (node) => node.parentElement?.closest(".part");

/**
 * Measuring a node would lay out its part, so this is asked first.
 * @param {Node} node
 * @returns {number} -1 if its part is above the window, 1 if it is below, and otherwise 0
 */
export function away(node) {
  const box = partOf(node)?.getBoundingClientRect();
  return !box ? 0 : box.bottom < 0 ? -1 : box.top > innerHeight ? 1 : 0;
}

function markSection() {
  const outline = $("#outline"), current = lastWhere(headings, (heading) => (away(heading) || heading.getBoundingClientRect().top - 140) < 0);
  if (outline.children[current]?.ariaCurrent) return;
  outline.querySelector("[aria-current]")?.removeAttribute("aria-current");
  outline.children[current]?.setAttribute("aria-current", "location");
}

/** @param {Node} node */
const isPart = (node) => node instanceof Element && node.matches(".part");

/** @param {ChildNode[]} nodes blocks, or parts */
const blocksIn = (nodes) => nodes.flatMap((node) => (isPart(node) ? [...node.childNodes] : [node]));

/**
 * Gives a node the children of another. Those that did not change at its two ends stay, and so does a part, with its height.
 * @param {Node} parent
 * @param {Node} model
 */
function patch(parent, model) {
  const before = [...parent.childNodes], after = [...model.childNodes], shorter = Math.min(before.length, after.length);
  let head = 0, tail = 0;
  while (head < shorter && markup(before[head]) === markup(after[head])) head++;
  while (head + tail < shorter && markup(before[before.length - 1 - tail]) === markup(after[after.length - 1 - tail])) tail++;
  const gone = before.slice(head, before.length - tail), come = after.slice(head, after.length - tail);
  if (gone.length === come.length && [...gone, ...come].every(isPart)) {
    return gone.forEach((part, i) => {
      const next = markup(come[i]);
      if (markup(part) !== next) patch(part, come[i]);
      arrived.set(part, next);
    });
  }
  const known = new Set(blocksIn(gone).map(markup));
  come.forEach(markup);
  for (const block of blocksIn(come)) if (!known.has(markup(block)) && block instanceof Element) block.classList.add("fresh");
  for (const node of gone) node.remove();
  for (const node of come) parent.insertBefore(node, before[before.length - tail] ?? null);
}

/**
 * Shows another version. What did not change stays, and with it the scroll position and a selection.
 * @param {string} html that the server rendered
 * @param {string} version
 */
export function replace(html, version) {
  patch(article, Object.assign(document.createElement("template"), { innerHTML: html }).content);
  article.dataset.version = version;
  index();
}

/**
 * Fetches the pictures again if they have changed on disk.
 * @param {string} stamp
 */
export function refreshImages(stamp) {
  if ((article.dataset.images ?? stamp) !== stamp) {
    for (const image of article.querySelectorAll("img")) image.src = `${image.src.split("&")[0]}&v=${stamp}`;
  }
  article.dataset.images = stamp;
}

/**
 * @param {number} offset
 * @returns {[Node, number]} the point just before that character
 */
function pointAt(offset) {
  const { node, start } = pieces[lastWhere(pieces, (piece) => piece.start <= offset)];
  return [node, offset - start];
}

/** @param {Span} span that is not empty */
export function rangeOf({ start, end }) {
  const range = new Range(), [node, offset] = pointAt(end - 1);
  range.setStart(...pointAt(start));
  range.setEnd(node, offset + 1);
  return range;
}

/**
 * @param {string} quote
 * @param {number} near an offset
 * @returns {Span | undefined} the nearest place that has the quote
 */
export function find(quote, near) {
  const [start] = [text.lastIndexOf(quote, near), text.indexOf(quote, near)].filter((at) => at >= 0).sort((a, b) => Math.abs(a - near) - Math.abs(b - near));
  if (start !== undefined) return { start, end: start + quote.length };
}

/**
 * @param {Node} node
 * @param {number} offset
 */
function offsetOf(node, offset) {
  const range = new Range();
  range.selectNodeContents(article);
  const side = range.comparePoint(node, offset);
  if (side !== 0) return side < 0 ? 0 : text.length;
  range.setStart(node, offset);
  const piece = pieces[lastWhere(pieces, (p) => range.comparePoint(p.node, 0) < 0)];
  if (!piece || range.comparePoint(piece.node, 0) >= 0) return 0;
  return piece.start + (piece.node === node ? offset : piece.node.length);
}

/** @returns {Span | undefined} what is selected of the spec, less the white space at its ends */
export function selected() {
  const selection = getSelection();
  if (!selection?.rangeCount || selection.isCollapsed) return;
  const first = selection.getRangeAt(0), final = selection.getRangeAt(selection.rangeCount - 1); // Firefox has one for each table cell
  const from = offsetOf(first.startContainer, first.startOffset), quote = text.slice(from, offsetOf(final.endContainer, final.endOffset));
  if (quote.trim()) return { start: from + quote.length - quote.trimStart().length, end: from + quote.trimEnd().length };
}

/**
 * Scrolls a span into view, clear of the top bar and of the sheet on a phone.
 * @param {Span} span
 */
export function reveal(span) {
  const range = rangeOf(span);
  partOf(range.startContainer)?.classList.add("visited"); // until it is laid out, its height is a guess
  const rail = $("#rail"), box = range.getBoundingClientRect();
  const floor = getComputedStyle(rail).position === "fixed" ? rail.getBoundingClientRect().top : innerHeight;
  if (box.top < 70 || box.bottom > floor - 60) scrollBy(0, box.top - Math.max(70, floor / 3));
  const scroller = range.startContainer.parentElement?.closest("pre, .table"), frame = scroller?.getBoundingClientRect();
  if (frame && (box.left < frame.left || box.right > frame.right)) scroller?.scrollBy(box.left - frame.left - 16, 0);
}

/** @typedef {"passage" | "sentence" | "word"} Unit */

/**
 * @param {Unit} unit
 * @param {number} offset
 * @returns {Span[]} the units in the line of text at an offset
 */
function unitsAt(unit, offset) {
  const start = offset && text.lastIndexOf("\n", offset - 1) + 1, line = text.slice(start, text.indexOf("\n", offset));
  const parts = unit === "passage" ? [{ segment: line, index: 0, isWordLike: true }] : [...new Intl.Segmenter(undefined, { granularity: unit }).segment(line)];
  return parts
    .filter(({ segment, isWordLike }) => segment.trim() && isWordLike !== false)
    .map(({ segment, index }) => ({ start: start + index + segment.search(/\S/), end: start + index + segment.trimEnd().length }));
}

/** @type {Span | undefined} where the keyboard left off */
let cursor;

/** @param {Span} span */
export function leaveOff(span) {
  cursor = span;
}

/**
 * Selects the next or previous unit, or extends the selection to it. The first step takes what is at the top of the window.
 * @param {Unit} unit
 * @param {boolean} forward
 * @param {boolean} extend
 */
export function step(unit, forward, extend) {
  const now = selected();
  const top = () => pieces.find(({ node, start }) => node.data.trim() && away(node) >= 0 && rangeOf({ start, end: start + node.length }).getBoundingClientRect().top > 56)?.start ?? 0;
  const from = now ?? (cursor && cursor.end <= text.length ? cursor : { start: top(), end: top() });
  const parts = unitsAt(unit, from.start).filter((s) => s.start >= from.start && s.end <= from.end);
  let found = now && forward && !extend && parts.length > 1 ? parts[0] : undefined; // a smaller unit narrows the selection first
  for (let at = forward ? from.end : from.start; !found && at >= 0 && at < text.length; ) {
    const units = unitsAt(unit, at);
    found = forward ? units.find((s) => s.end > from.end) : units.findLast((s) => s.start < from.start);
    at = forward ? text.indexOf("\n", at) + 1 || text.length : at ? text.lastIndexOf("\n", at - 1) : -1;
  }
  if (!found) return;
  cursor = extend && now ? { start: Math.min(now.start, found.start), end: Math.max(now.end, found.end) } : found;
  const range = rangeOf(cursor);
  article.focus({ preventScroll: true });
  getSelection()?.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
  reveal(found);
}

article.childNodes.forEach(markup);
index();
addEventListener("scroll", markSection, { passive: true });
