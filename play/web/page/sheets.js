// What is written down beside the table: the score, the rules, and an agent's moves with their probabilities.

import { withCards } from "./cards.js";
import { dialog, html, signed } from "./dom.js";
import { present } from "./present.js";

/** @typedef {(string | number)[]} Row */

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

/** @param {Api.ScoreSheet} sheet */
export function scoreSheet({ sides, scores, target, deals }) {
  const rows = deals.map((after, deal) => [
    `Deal ${deal + 1}`,
    ...after.map((score, side) => signed(score - (deals[deal - 1]?.[side] ?? 0))),
  ]);
  return table([target ? `To ${target}` : "", ...sides], target ? rows : [], ["Score", ...scores]);
}

/** @param {Api.ScoreSheet} sheet */
export function itemised({ sides, last_deal: lastDeal }) {
  const items = present(lastDeal);
  const rows = Object.keys(items[0])
    .filter((item) => items.some((side) => side[item]))
    .map((item) => [item[0].toUpperCase() + item.slice(1), ...items.map((side) => signed(side[item]))]);
  const totals = items.map((side) => signed(Object.values(side).reduce((sum, points) => sum + points, 0)));
  return table(["", ...sides], rows, ["This deal", ...totals]);
}

/**
 * Their last paragraph is about typed moves.
 * @param {string} rules
 */
export const paragraphsOf = (rules) =>
  rules
    .split("\n\n")
    .filter((text) => !text.startsWith("Moves:"))
    .map((text) => html("p", {}, withCards(text)));

/** @param {string} rules */
export const showRules = (rules) => dialog("The rules in force", paragraphsOf(rules));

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
