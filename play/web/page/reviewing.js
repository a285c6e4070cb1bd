// A seat's review: the worst decisions first, then all of them, then the sums by kind of move.

import { withCards } from "./cards.js";
import { button, html } from "./dom.js";
import { table } from "./sheets.js";

/** @import { Tag } from "./felt.js" */

const MOST_WORST = 3;
const IN_A_MATCH =
  "In a match, a move is judged by the chance of winning it. Once that is near 0 or 100%, even a blunder costs little.";

/** @param {Api.ShownDecision} decision */
const isClear = (decision) => decision.interval[0] > 0;

/**
 * @param {Api.ShownDecision} decision
 * @param {number} decimals
 */
export function verdict(decision, decimals) {
  const {
    loss,
    interval: [low, high],
  } = decision;
  if (!loss && decision.is_moot) return "Not judged: the match was all but decided.";
  if (!loss) return "Search finds nothing better.";
  const doubt =
    low === high
      ? "a solved ending"
      : `${low.toFixed(decimals - 1)} to ${high.toFixed(decimals - 1)}${isClear(decision) ? "" : ", so it may be noise"}`;
  return `Better: ${decision.better.label}, by ${loss.toFixed(decimals)} points (${doubt.replace("-", "−")}).`;
}

/**
 * The rows by kind of move, and their total. They add up the losses as those are written.
 * @param {Api.ShownDecision[]} decisions
 * @param {number} decimals
 */
function sums(decisions, decimals) {
  /** @param {Api.ShownDecision[]} some */
  const lost = (some) => some.reduce((sum, { loss }) => sum + Number(loss.toFixed(decimals)), 0);
  const kinds = [...Map.groupBy(decisions, ({ kind }) => kind)].toSorted((one, other) => lost(other[1]) - lost(one[1]));
  return table(
    ["", "Decisions", "Points lost"],
    kinds.map(([kind, some]) => [kind, some.length, lost(some).toFixed(decimals)]),
    ["All", decisions.length, lost(decisions).toFixed(decimals)],
  );
}

/**
 * @param {Api.ShownDecision} decision
 * @returns {Tag[]}
 */
export function reviewTags(decision) {
  /** @param {Api.Offer} offer */
  const on = ({ cards, target }) => (cards.length ? { cards } : { target });
  if (decision.is_moot && !decision.loss) return [];
  const played = { ...on(decision.played), text: "made", kind: decision.loss ? "bad" : "good" };
  return decision.loss ? [played, { ...on(decision.better), text: "best", kind: "good" }] : [played];
}

/**
 * @param {Api.Review | undefined} review Undefined until the server's first answer.
 * @param {Api.ViewingFrame} frame
 * @param {(number: number) => void} goTo
 */
export function reviewPanel(review, frame, goTo) {
  const now = frame.number;
  const { decisions = [], decimals = 1, in_all: inAll } = review ?? {};
  /** @type {(list: string) => (decision: Api.ShownDecision) => HTMLElement} */
  const row = (list) => (decision) =>
    html(
      "li",
      {},
      button(
        [
          html("span", { class: "number" }, String(decision.number)),
          html(
            "span",
            {},
            withCards(decision.played.label),
            (decision.loss > 0 || decision.is_moot) && html("small", {}, withCards(verdict(decision, decimals))),
          ),
          html(
            "b",
            { class: decision.loss ? isClear(decision) && "bad" : !decision.is_moot && "good" },
            decision.loss ? `−${decision.loss.toFixed(decimals)}` : decision.is_moot ? "?" : "✓",
          ),
        ],
        () => goTo(decision.number - 1),
        { "aria-current": decision.number === now + 1 && "step", "data-key": `${list}/${decision.number}` },
      ),
    );
  const worst = decisions
    .filter(isClear)
    .toSorted((one, other) => other.loss - one.loss)
    .slice(0, MOST_WORST);
  const isDone = decisions.length === inAll;
  return [
    !isDone &&
      html(
        "p",
        { class: "working" },
        `Searching: ${decisions.length} of ${inAll ?? "…"}`,
        html("progress", decisions.length ? { value: decisions.length, max: inAll } : {}),
      ),
    isDone && html("p", {}, scope(decisions, frame, worst.length > 0)),
    worst.length > 0 && [
      html("h2", {}, "The worst"),
      html("ol", { class: "decisions worst" }, worst.map(row("worst"))),
    ],
    decisions.length > 0 && [
      html("h2", {}, "Every decision"),
      html("ol", { class: "decisions" }, decisions.map(row("all"))),
    ],
    isDone && decisions.length > 0 && [html("h2", {}, "By kind of move"), sums(decisions, decimals)],
    html("p", { class: "aside" }, "Each move is judged by what the seat knew then. Ranges are 95% intervals."),
    frame.sheet.target && html("p", { class: "aside" }, IN_A_MATCH),
  ];
}

/**
 * What has and has not been judged.
 * @param {Api.ShownDecision[]} decisions
 * @param {Api.ViewingFrame} frame
 * @param {boolean} hasMistakes
 */
function scope(decisions, { seats, seat, goes_on: goesOn, is_unfinished: isUnfinished }, hasMistakes) {
  const moot = decisions.filter((decision) => decision.is_moot && !decision.loss).length;
  const judged = decisions.length - moot;
  return [
    (goesOn || isUnfinished) && "The game is unfinished.",
    decisions.length
      ? `Search has judged ${judged} decision${judged === 1 ? "" : "s"} by ${seats[seat].name}${goesOn ? " so far" : ""}.`
      : `${seats[seat].name} has had no choice to make yet.`,
    judged > 0 && !hasMistakes && "It finds no mistake beyond the noise in what it has judged.",
    moot > 0 && `It cannot judge ${moot} more, made when the match was all but decided.`,
  ]
    .filter(Boolean)
    .join(" ");
}
