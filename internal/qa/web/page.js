// @ts-check
// Runs in every page before the page's own scripts. It answers the driver's questions, and changes nothing that a page sees.
(() => {
  const soon = 3000; // a timer that is due within this many milliseconds is work in progress

  /** @type {Set<unknown>} */
  const timers = new Set();
  window.setTimeout = new Proxy(window.setTimeout, {
    apply(set, _, [handler, delay, ...rest]) {
      if (typeof handler != "function" || Number(delay) > soon) return Reflect.apply(set, window, [handler, delay, ...rest]);
      /** @type {unknown} */
      const id = Reflect.apply(set, window, [() => (timers.delete(id), handler.apply(window, rest)), delay]);
      timers.add(id);
      return id;
    },
  });
  window.clearTimeout = new Proxy(window.clearTimeout, {
    apply: (clear, _, [id]) => (timers.delete(id), Reflect.apply(clear, window, [id])),
  });

  /** @param {Element} e */
  const visible = (e) => e.checkVisibility({ visibilityProperty: true }) && e.getClientRects().length > 0;

  /** @param {string} text */
  const squeeze = (text) => text.replace(/\s+/g, " ").trim();

  /** A tree and the open shadow trees within it.
   * @param {Document | ShadowRoot} root
   * @returns {(Document | ShadowRoot)[]} */
  const trees = (root) => [root, ...[...root.querySelectorAll("*")].flatMap((e) => (e.shadowRoot ? trees(e.shadowRoot) : []))];

  /** @param {Node} node
   * @returns {string} */
  const shown = (node) => {
    if (node.nodeType == Node.TEXT_NODE) return node.textContent ?? "";
    const e = /** @type {HTMLElement} */ (node);
    return node.nodeType == Node.ELEMENT_NODE && getComputedStyle(e).display != "none" ? (e.innerText ?? e.textContent) : "";
  };

  /** What a person can read, in frames of the same origin too.
   * @param {Document} doc
   * @returns {string} */
  const read = (doc) =>
    trees(doc)
      .flatMap((tree) => [
        ...(tree == doc ? [shown(doc.body ?? doc.documentElement ?? doc)] : [...tree.childNodes].filter(() => /** @type {ShadowRoot} */ (tree).host.checkVisibility()).map(shown)),
        ...[...tree.querySelectorAll("iframe")].map((f) => (visible(f) && f.contentDocument ? read(f.contentDocument) : "")),
      ])
      .join(" ");

  /** The elements of a CSS selector, or for text=WORDS the innermost with those words: controls and whole matches first.
   * @param {string} selector
   * @returns {Element[]} */
  const find = (selector) => {
    /** @param {string} css */
    const all = (css) => trees(document).flatMap((tree) => [...tree.querySelectorAll(css)]);
    if (!/^text\s*=/i.test(selector)) return all(selector);
    const wanted = squeeze(selector.replace(/^text\s*=\s*(["']?)(.*)\1$/i, "$2")).toLowerCase();
    /** @param {Element} e */
    const label = (e) => squeeze(e instanceof HTMLInputElement && ["submit", "button"].includes(e.type) ? e.value : shown(e)).toLowerCase();
    /** @param {Element} e */
    const rank = (e) => (e.closest("a,button,input,label,summary,[role=button]") ? 0 : 2) + (label(e) == wanted ? 0 : 1);
    const holders = all("*").filter((e) => visible(e) && label(e).includes(wanted));
    return holders.filter((e) => !holders.some((inner) => inner != e && e.contains(inner))).sort((a, b) => rank(a) - rank(b));
  };

  /** Acts on the first visible match, or says why that cannot be done yet.
   * @param {string} selector
   * @param {(e: HTMLElement) => object} act */
  const withElement = (selector, act) => {
    let found;
    try {
      found = find(selector);
    } catch {
      return { invalid: true };
    }
    const e = /** @type {HTMLElement | undefined} */ (found.find(visible));
    if (!e) return found.length ? { problem: "it is hidden" } : { problem: "nothing matches it", missing: true };
    if (e.closest("button:disabled") || e.matches(":disabled")) return { problem: "it is disabled" };
    return act(e);
  };

  const driver = {
    look: () => ({
      url: location.href,
      text: squeeze(read(document)),
      loaded: document.readyState == "complete",
      timers: timers.size,
      status: /** @type {PerformanceNavigationTiming | undefined} */ (performance.getEntriesByType("navigation")[0])?.responseStatus ?? 0,
    }),

    /** @param {string} selector */
    aim: (selector) =>
      withElement(selector, (e) => {
        e.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
        const box = e.getClientRects()[0];
        const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
        const top = /** @type {Document} */ (e.getRootNode()).elementFromPoint(x, y);
        const reached = top && (e.contains(top) || top.closest("label")?.control == e || top.matches("a,button") && top.contains(e));
        return reached ? { x, y } : { problem: `<${top?.localName ?? "nothing"}> covers it` };
      }),

    /** Sets a field that takes no typing, or selects the text of one that does.
     * @param {string} selector
     * @param {string} value */
    fill: (selector, value) =>
      withElement(selector, (e) => {
        e.focus();
        const field = e.matches("[type=password i],[autocomplete*=password i]") ? "password" : "plain";
        if (e instanceof HTMLSelectElement) {
          const option = [...e.options].find((o) => o.value == value || o.label.toLowerCase() == value.toLowerCase());
          if (!option) return { field, problem: "it has no such option" };
          option.selected = true;
        } else if (e instanceof HTMLInputElement && ["date", "time", "datetime-local", "month", "week", "color", "range"].includes(e.type)) {
          Reflect.set(HTMLInputElement.prototype, "value", value, e); // past a framework's own setter
          if (e.value != value) return { field, problem: "it does not take that value" };
        } else if (!e.matches(":read-write")) {
          return { field, problem: "it cannot be typed into" };
        } else {
          if (e instanceof HTMLInputElement || e instanceof HTMLTextAreaElement) e.select();
          else getSelection()?.selectAllChildren(e);
          return { field, type: true };
        }
        for (const name of ["input", "change"]) e.dispatchEvent(new Event(name, { bubbles: true }));
        return { field };
      }),
  };
  Object.defineProperty(window, "__gitReviewQA", { value: driver });
})();
