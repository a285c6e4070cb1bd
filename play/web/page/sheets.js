// What is written down beside the table: the score, and an agent's moves with their probabilities.

import { withCards } from "./cards.js";
import { button, html, signed } from "./dom.js";

/** @import { Content } from "./dom.js" */
/** @typedef {Content[]} Row */

/**
 * @param {Row} head
 * @param {Row[]} rows
 * @param {Row} [foot]
 */
export function table(head, rows, foot) {
  /** @type {(cells: Row, tag?: "td" | "th") => HTMLElement} */
  const row = ([name, ...figures], tag = "td") =>
    html(
      "tr",
      {},
      html("th", {}, name),
      figures.map((each) => html(tag, {}, each)),
    );
  return html(
    "table",
    {},
    html("thead", {}, row(head, "th")),
    html(
      "tbody",
      {},
      rows.map((each) => row(each)),
    ),
    foot && html("tfoot", {}, row(foot)),
  );
}

/**
 * @param {Api.ScoreSheet} sheet
 * @param {(deal: number) => void} [explain] With this, each finished deal is a button.
 */
export function scoreSheet({ sides, scores, target, rows }, explain) {
  const cells = rows.map(({ label, points, deal }) => [
    explain && deal
      ? button(label, () => explain(deal), { class: "link", title: "How it was scored", "data-key": label })
      : label,
    ...points.map(signed),
  ]);
  const isShown = target || rows.some(({ deal }) => deal);
  return table([target ? `To ${target}` : "", ...sides], isShown ? cells : [], ["Score", ...scores]);
}

/** @param {Api.ShownRecount} recount */
export const recounted = ({ story, sides }) =>
  html(
    "div",
    { class: "recount" },
    story.map((line) => html("p", {}, withCards(line))),
    sides.map(({ name, items }) =>
      table(
        [name, ""],
        items.map(([label, points]) => [withCards(label), signed(points)]),
        ["This deal", signed(items.reduce((sum, [, points]) => sum + points, 0))],
      ),
    ),
  );

/**
 * On a small screen the side lies below the table, and this button is the sign of it.
 * @param {string} label
 * @param {HTMLElement} side
 */
export const toSide = (label, side) =>
  button(`${label} ↓`, () => side.scrollIntoView({ behavior: "smooth" }), { class: "to-side" });

/** @param {Api.ScoreSheet} sheet */
export const whyWon = ({ why_won: why }) => why && html("p", {}, `${why}.`);

/** @type {(moves: Api.WeighedMove[], kind: string) => HTMLElement} */
export const shares = (moves, kind) =>
  html(
    "ol",
    { class: ["shares", kind] },
    moves
      .slice(0, 4)
      .map(({ label, share }) =>
        html(
          "li",
          { "--share": share },
          html("span", {}, withCards(label)),
          html("span", {}, `${Math.round(100 * share)}%`),
        ),
      ),
  );
