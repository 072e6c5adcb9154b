// @ts-check
// The rendered spec. A place in it is an offset in its textContent, which the server knows too.
import { $ } from "./page.js";

/** @typedef {import("./page.js").Span} Span */

export const article = $("#document");

/** @type {{node: Text, start: number}[]} */
let pieces = [];
let text = "";
/** @type {string[]} the markup of each of the article's children, as it arrived */
let blocks = [];

/** @param {Node} node */
const markup = (node) => (node instanceof Element ? node.outerHTML : (node.textContent ?? ""));

function index() {
  pieces = [];
  text = "";
  for (const walker = document.createTreeWalker(article, NodeFilter.SHOW_TEXT); walker.nextNode(); ) {
    const node = /** @type {Text} */ (walker.currentNode);
    pieces.push({ node, start: text.length });
    text += node.data;
  }
  const links = [...article.querySelectorAll("h1, h2, h3")].map((heading) =>
    Object.assign(document.createElement("a"), { href: `#${heading.id}`, textContent: heading.textContent || "Untitled", className: heading.localName }),
  );
  $("#outline").replaceChildren(...links);
  markSection();
}

function markSection() {
  const current = [...article.querySelectorAll("h1, h2, h3")].findLastIndex((heading) => heading.getBoundingClientRect().top < 140);
  [...$("#outline").children].forEach((link, i) => (link.ariaCurrent = i === Math.max(current, 0) ? "location" : null));
}

/**
 * Shows another version. Blocks that did not change at its two ends stay, and with them the scroll position and a selection.
 * @param {string} html that the server rendered
 * @param {string} version
 */
export function replace(html, version) {
  const parsed = Object.assign(document.createElement("template"), { innerHTML: html });
  const before = [...article.childNodes], after = [...parsed.content.childNodes];
  const next = after.map(markup), shorter = Math.min(blocks.length, next.length), known = new Set(blocks);
  let head = 0, tail = 0;
  while (head < shorter && blocks[head] === next[head]) head++;
  while (head + tail < shorter && blocks.at(-1 - tail) === next.at(-1 - tail)) tail++;
  for (const node of before.slice(head, before.length - tail)) node.remove();
  for (const node of after.slice(head, after.length - tail)) {
    if (node instanceof Element && !known.has(markup(node))) node.classList.add("fresh");
    article.insertBefore(node, before[before.length - tail] ?? null);
  }
  blocks = next;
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
  let low = 0;
  for (let high = pieces.length; high - low > 1; ) {
    const middle = (low + high) >> 1;
    if (pieces[middle].start <= offset) low = middle;
    else high = middle;
  }
  return [pieces[low].node, offset - pieces[low].start];
}

/** @param {Span} span that is not empty */
export function rangeOf({ start, end }) {
  const range = new Range(), [node, offset] = pointAt(end - 1);
  range.setStart(...pointAt(start));
  range.setEnd(node, offset + 1);
  return range;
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
  range.setEnd(node, offset);
  return range.toString().length;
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
  const range = rangeOf(span), rail = $("#rail"), box = range.getBoundingClientRect();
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
  const top = () => pieces.find(({ node, start }) => node.data.trim() && rangeOf({ start, end: start + node.length }).getBoundingClientRect().top > 56)?.start ?? 0;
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

blocks = [...article.childNodes].map(markup);
index();
addEventListener("scroll", markSection, { passive: true });
