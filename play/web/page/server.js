// Calling the server, and the notice that tells when it is busy, has refused, or is gone.

import { fill, html, pause } from "./dom.js";
import { released } from "./presses.js";

const notice = document.querySelector("#notice");

export class Unreachable extends Error {}

export function tell(content, kind = "fault") {
  fill(notice, content);
  notice.className = kind;
  notice.hidden = !content;
}

/** `body` is the call's fields, or a file. A game that is still being compiled is waited for. */
export async function call(name, body = {}) {
  for (;;) {
    let response, answer;
    try {
      response = await fetch(`api/${name}`, {
        method: "POST",
        body: body instanceof Blob ? body : JSON.stringify(body),
      });
      answer = await response.json().catch(() => ({ error: "the server has failed: its terminal says why" }));
    } catch {
      throw new Unreachable("meldzoo serve is not running. A game that you were playing is saved");
    }
    if (response.status !== 202) {
      await released();
      if (["busy", "gone"].includes(notice.className)) tell(null, "");
      if (answer.error) throw new Error(answer.error);
      return answer;
    }
    tell([answer.doing, html("progress", { value: answer.share })], "busy");
    await pause(200);
  }
}

export const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}${/[.?]$/.test(text) ? "" : "."}`;

export const report = (fault) => tell(sentence(fault.message), fault instanceof Unreachable ? "gone" : "fault");
