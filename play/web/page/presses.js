// A browser makes no click of a press whose element is replaced before the release, so redrawing waits for that.

import { pause } from "./dom.js";

const LONGEST = 1000; // Milliseconds. The page never hears of some releases, such as one on a menu.
const GLANCE = 5;

let isHeld = false;

for (const type of ["pointerdown", "pointerup", "pointercancel", "keydown", "keyup"]) {
  /** @param {Event & { key?: string }} event */
  const note = ({ key = " " }) => {
    if (key === " ") isHeld = type.endsWith("down");
  };
  addEventListener(type, note, { capture: true });
}

/** Resolves once neither a pointer nor the space bar is down. */
export async function released() {
  const deadline = performance.now() + LONGEST;
  while (isHeld && performance.now() < deadline) await pause(GLANCE);
  isHeld = false;
}
