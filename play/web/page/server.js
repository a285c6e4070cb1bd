// Calling the server, and the notice that tells when it is busy, has refused, or is gone.

import { button, fill, find, html, pause } from "./dom.js";
import { present } from "./present.js";
import { released } from "./presses.js";

/** @import { Content } from "./dom.js" */

const notice = present(find(document, "#notice"));

export class Unreachable extends Error {}

function whatIsKept() {
  const address = new URLSearchParams(location.hash.slice(1));
  if (address.has("game")) return ". This game is saved";
  return address.has("viewing") ? ". A game between agents is lost with it, unless you pressed Save" : "";
}

/** @param {Content} content */
export function tell(content, kind = "fault") {
  const close = button("×", () => tell(null, ""), { "aria-label": "Close the notice" });
  fill(notice, html("div", {}, content), kind !== "busy" && close);
  notice.className = kind;
  notice.hidden = !content;
}

/**
 * `body` is the call's fields, or a file. A game that is still being compiled is waited for.
 * @template {keyof Api.Calls} Name
 * @param {Name} name
 * @param {Api.Calls[Name]["request"]} body
 * @param {Record<string, string>} query
 * @returns {Promise<Api.Calls[Name]["answer"]>}
 */
export async function call(name, body, query = {}) {
  for (;;) {
    let response;
    /** @type {unknown} */
    let answer;
    try {
      response = await fetch(`api/${name}${location.search}&${new URLSearchParams(query)}`, {
        method: "POST",
        body: body instanceof Blob ? body : JSON.stringify(body),
      });
      answer = await response.json().catch(() => ({ error: "the server has failed: its terminal says why" }));
    } catch {
      throw new Unreachable(`meldzoo serve is not running${whatIsKept()}`);
    }
    if (response.status === 403) {
      throw new Error(`meldzoo serve has been started again: open the address that it printed${whatIsKept()}`);
    }
    if (response.status !== 202) {
      await released();
      if (["busy", "gone"].includes(notice.className)) tell(null, "");
      const { error } = /** @type {Partial<Api.Failure>} */ (answer);
      if (error) throw new Error(error);
      return /** @type {Api.Calls[Name]["answer"]} */ (answer);
    }
    const { doing, share } = /** @type {Api.Waiting} */ (answer);
    tell([doing, html("progress", { value: share })], "busy");
    await pause(200);
  }
}

/** @param {string} text */
export const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}${/[.?]$/.test(text) ? "" : "."}`;

/** @param {unknown} fault */
export const causeOf = (fault) => sentence(fault instanceof Error ? fault.message : String(fault));

/**
 * @param {unknown} fault
 * @returns {undefined}
 */
export function report(fault) {
  tell(causeOf(fault), fault instanceof Unreachable ? "gone" : "fault");
}
