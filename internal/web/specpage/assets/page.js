// @ts-check
// What the other modules share: the server's types, requests to it, and two helpers.
import { toast } from "../../assets/base.js";

/**
 * @typedef {{reply: boolean, kind: string, text: string}} Writing
 * @typedef {{id: string, author: string, body: string, created: string}} Reply
 * @typedef {{id: string, kind: string, status: string, body: string, quote?: string, current?: string, section?: string,
 *   line_start?: number, line_end?: number, outdated: boolean, replies: Reply[], start: number, end: number, writing?: Writing}} Card
 * @typedef {{revision: number, version: string, images: string, problem?: string, queued: number, cards: Card[] | null}} State
 * @typedef {{start: number, end: number}} Span
 */

/**
 * @param {string} selector
 * @param {ParentNode} within
 */
export const $ = (selector, within = document) => /** @type {HTMLElement} */ (within.querySelector(selector));

/** @param {string} id of a template */
export const clone = (id) => /** @type {HTMLElement} */ (/** @type {HTMLTemplateElement} */ ($(id)).content.firstElementChild?.cloneNode(true));

export const server = {
  /** @type {(state: State) => Promise<void>} is told of the state after each change */
  changed: async () => {},
  /** Whether the last request got any answer. */
  reached: true,
};

/** @type {Promise<unknown>} */
let last = Promise.resolve();

/**
 * Asks the server for a change, after all those asked for before. A failure is shown, unless it is only that of keeping a draft.
 * @param {string} action
 * @param {object | (() => object)} details a function is called when the request's turn has come
 * @returns {Promise<{id: string} | undefined>} nothing if it failed
 */
export function send(action, details = {}) {
  const result = last.then(async () => {
    let problem = "the server cannot be reached; nothing that you wrote is lost";
    const response = await fetch(action, { method: "POST", body: JSON.stringify(typeof details === "function" ? details() : details) }).catch(() => undefined);
    server.reached = Boolean(response);
    if (response?.ok) {
      const answer = await response.json();
      await server.changed(answer.state);
      return answer;
    }
    if (response) problem = await response.text();
    if (action !== "keep") toast(problem.charAt(0).toUpperCase() + problem.slice(1));
  });
  last = result.catch(() => {});
  return result;
}

/**
 * Makes a button ask before it acts: the first press changes its label, and the second is confirmed.
 * @param {HTMLElement} button
 * @param {string} question
 */
export function confirmed(button, question) {
  const withdraw = () => {
    button.textContent = button.dataset.label ?? button.textContent;
    delete button.dataset.label;
  };
  if (button.dataset.label) {
    withdraw();
    return true;
  }
  button.dataset.label = button.textContent ?? "";
  button.textContent = question;
  button.focus();
  button.addEventListener("blur", withdraw, { once: true });
  return false;
}
