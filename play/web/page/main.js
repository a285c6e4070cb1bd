// The part of the address after # says which page is shown, so a reload comes back to it.

import { fill, find } from "./dom.js";
import { Lobby } from "./lobby.js";
import { Playing } from "./playing.js";
import { present } from "./present.js";
import { report, tell } from "./server.js";
import { Viewing } from "./viewing.js";

const [main, nav] = [present(find(document, "main")), present(find(document, "nav"))];
let leaving = new AbortController();

async function route() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const address = new URLSearchParams(location.hash.slice(1));
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  tell(null);
  fill(main);
  const page = address.has("game")
    ? new Playing(present(address.get("game")), signal)
    : address.has("viewing")
      ? new Viewing(address, signal)
      : new Lobby(signal);
  try {
    await page.open(main, nav);
  } catch (fault) {
    if (signal.aborted) return;
    report(fault);
    if (!(page instanceof Lobby)) await new Lobby(signal).open(main, nav).catch(report);
  }
}

addEventListener("hashchange", route);
route();
