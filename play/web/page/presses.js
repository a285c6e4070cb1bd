// Presses of keys and pointers, for the whole page: repeats are dropped, and redrawing waits for a release.

import { isWithin, pause } from "./dom.js";
import { Repeats } from "./repeats.js";

const LONGEST = 1000; // Milliseconds. The page never hears of some releases, such as one on a menu.
const GLANCE = 5;
// Pressing one of these twice does no harm, or is how it is used. On any other button, a second press is ignored.
const REPEATABLE = ".hand *, .by-depth *, .controls *, .chips *";
const FIRST = { capture: true };

export const repeats = new Repeats();
let isHeld = false;
let usesKeys = false;

/** Whether the person's last press was of a key. */
export const isOnKeyboard = () => usesKeys;

for (const type of ["pointerdown", "pointerup", "pointercancel", "keydown", "keyup"]) {
  /** @param {Event & { key?: string }} event */
  const note = ({ key = " " }) => {
    if (key === " ") isHeld = type.endsWith("down");
    if (type.endsWith("down")) usesKeys = type === "keydown";
  };
  addEventListener(type, note, FIRST);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (!["Enter", " "].includes(event.key)) repeats.turnedTo(null);
  else if (event.repeat && !isWithin(event, "input")) event.preventDefault();
}

/** @param {MouseEvent} event */
function onClick(event) {
  // A click by a key counts no presses.
  if (repeats.isRepeat({ time: event.timeStamp, spot: event.detail ? [event.clientX, event.clientY] : null })) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if (isWithin(event, "button, a") && !isWithin(event, REPEATABLE)) repeats.acted();
}

addEventListener("keydown", onKey, FIRST);
addEventListener("click", onClick, FIRST);
addEventListener("pointermove", ({ clientX, clientY }) => repeats.turnedTo([clientX, clientY]), FIRST);

/** Resolves once no pointer or space bar is down. A press whose element is replaced before that makes no click. */
export async function released() {
  const deadline = performance.now() + LONGEST;
  while (isHeld && performance.now() < deadline) await pause(GLANCE);
  isHeld = false;
}
