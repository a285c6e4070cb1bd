// Beside the form of the first page: the saved games, and opening a record.

import { hashOf } from "./address.js";
import { button, fill, html, input, labelled, oneAtATime, shortName } from "./dom.js";
import { call, report, sentence, tell } from "./server.js";

const MOST_WITHOUT_SEARCH = 6;

export function shelf() {
  const saved = html("div", {}, html("p", { class: "thinking" }, "Reading them"));
  call("saved_games", {}).then(({ games }) => {
    const unfinishedFirst = games.toSorted((one, other) => Number(one.is_over ?? 0) - Number(other.is_over ?? 0));
    const entries = unfinishedFirst.map((game) => html("li", {}, entry(game)));
    fill(
      saved,
      games.length > MOST_WITHOUT_SEARCH && search(entries),
      html("ul", { class: "saved" }, entries),
      !games.length && html("p", { class: "aside" }, "Each game is saved after every move, and will be listed here."),
    );
  }, report);
  return html(
    "div",
    { class: "shelf" },
    html("section", {}, html("h2", {}, "Review a record"), upload()),
    html("section", {}, html("h2", {}, "Saved games"), saved),
  );
}

/**
 * A field that leaves only the entries with all of its words.
 * @param {HTMLElement[]} entries
 */
function search(entries) {
  const oninput = () => {
    const words = field.value.toLowerCase().split(" ");
    for (const each of entries) each.hidden = !words.every((word) => each.textContent?.toLowerCase().includes(word));
  };
  const placeholder = `Find among ${entries.length}`;
  const field = html("input", { type: "search", placeholder, "aria-label": "Find a saved game", oninput });
  return field;
}

/** @param {Api.ListedGame} game */
function entry({ id, file, time, why_not: whyNot, rules, players = [], standing }) {
  if (whyNot) return html("div", {}, html("b", {}, file), html("small", { class: "refusal" }, sentence(whyNot)));
  const when = new Date(1000 * time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const agents = [...new Set(players)].flatMap((name) => (name ? [shortName(name)] : [])).join(", ");
  const facts = [agents, when, file].filter(Boolean).join(" · ");
  const content = [html("b", {}, rules), standing, html("small", {}, facts)];
  if (!players.length || players.includes(null)) return html("a", { href: `#game=${id}` }, content);
  const open = async () => {
    const found = await call("open_file", { game: id }).catch(report);
    if (found) location.hash = hashOf({ ...found });
  };
  return button(content, oneAtATime(open));
}

function upload() {
  const number = html("input", { type: "number", min: 1, value: 1 });
  /** @param {HTMLInputElement} node */
  const onchange = async (node) => {
    const file = node.files?.[0];
    if (!file) return;
    tell("Opening it", "busy");
    const found = await call("upload", file, { name: file.name, game: number.value }).catch(report);
    node.value = "";
    if (found) location.hash = hashOf({ ...found, tab: "review" });
  };
  return [
    labelled("Of a file with many, game", number),
    input({ type: "file", accept: ".json,.jsonl", "aria-label": "A record" }, onchange),
  ];
}
