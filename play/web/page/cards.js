// The cards, drawn in a box of 100 by 140, and the cards within the game's text.

import { html, svg } from "./dom.js";
import { present } from "./present.js";

/** @import { Content } from "./dom.js" */

export const FACE_DOWN = "??";
/** @type {Record<string, string>} */
const SIGNS = { S: "♠", H: "♥", D: "♦", C: "♣" };
/** @type {Record<string, string>} */
const SUIT_NAMES = { S: "spades", H: "hearts", D: "diamonds", C: "clubs" };
/** @type {Record<string, string>} */
const RANK_NAMES = { A: "ace", K: "king", Q: "queen", J: "jack", T: "10" };
/** @type {Record<string, string>} */
const WILDS = { JK: "joker", PN: "pinella" };

// Each suit is centred on the origin, and 20 high.
/** @type {Record<string, string>} */
const SUITS = {
  S: "M0-10C-3-5-9-2-9 3A4.4 4.4 0 0 0-1.2 5.2Q-1.5 8.5-4 10H4Q1.5 8.5 1.2 5.2A4.4 4.4 0 0 0 9 3C9-2 3-5 0-10Z",
  H: "M0 10C-3 5-9.5 1-9.5-4.5A4.9 4.9 0 0 1 0-5.5A4.9 4.9 0 0 1 9.5-4.5C9.5 1 3 5 0 10Z",
  D: "M0-10.5Q3.5-4.5 8 0Q3.5 4.5 0 10.5Q-3.5 4.5-8 0Q-3.5-4.5 0-10.5Z",
  C: "M-2.4-1.8A4.5 4.5 0 1 1 2.4-1.8A4.5 4.5 0 1 1 1.2 4.4Q1.5 8.5 4 10H-4Q-1.5 8.5-1.2 4.4A4.5 4.5 0 1 1-2.4-1.8Z",
};

// By rank: the heights of the pips in the two outer columns, and of those in the middle one.
/** @type {Record<string, [outer: number[], middle: number[]]>} */
const PIPS = {
  2: [[], [34, 106]],
  3: [[], [30, 70, 110]],
  4: [[30, 110], []],
  5: [[30, 110], [70]],
  6: [[30, 70, 110], []],
  7: [[30, 70, 110], [50]],
  8: [
    [30, 70, 110],
    [50, 90],
  ],
  9: [[25, 55, 85, 115], [70]],
  T: [
    [25, 55, 85, 115],
    [40, 100],
  ],
};

/** @type {Record<string, string>} */
const HATS = {
  K: "M39 33L37 17L44 24L50 14L56 24L63 17L61 33Z",
  Q: "M40 33L38 23Q42 28 44 21Q47 27 50 18Q53 27 56 21Q58 28 62 23L60 33Z",
  J: "M37 34Q38 22 51 23Q58 16 67 15Q64 22 60 25Q64 28 63 34Z",
  JK: "M39 34Q38 24 31 27Q38 16 46 26Q46 18 50 13Q54 18 54 26Q62 16 69 27Q62 24 61 34Z",
};
/** @type {Record<string, string>} */
const HAIR = {
  K: "M40 33H60V47Q56 58 50 59Q44 58 40 47Z",
  Q: "M40 32H60Q66 46 63 55H37Q34 46 40 32Z",
  J: "M39 33H61V47H39Z",
};

/** @type {(suit: string, x: number, y: number, size?: number, isTurned?: boolean) => SVGElement} */
const pip = (suit, x, y, size = 0.88, isTurned = y > 70) =>
  svg("path", { d: SUITS[suit], transform: `translate(${x} ${y}) scale(${size}) rotate(${isTurned ? 180 : 0})` });

/** @param {() => Content} draw */
const bothWays = (draw) => [svg("g", {}, draw()), svg("g", { transform: "rotate(180 50 70)" }, draw())];

/**
 * @param {string} rank
 * @param {string} suit
 */
function index(rank, suit) {
  const width = rank === "T" && { textLength: 25, lengthAdjust: "spacingAndGlyphs" };
  return [svg("text", { x: 15, y: 29, ...width }, rank === "T" ? "10" : rank), pip(suit, 15, 45, 1.1)];
}

/** @param {string} rank */
function court(rank) {
  const figure = () => [
    svg("path", { d: "M30 70V64Q32 54 50 52Q68 54 70 64V70Z" }),
    svg("path", { class: "gold", d: "M41 53L50 66L59 53L50 56Z" }),
    HAIR[rank] && svg("path", { class: `hair-${rank}`, d: HAIR[rank] }),
    svg("path", { class: "skin", d: "M42.5 33H57.5V43A7.5 8 0 0 1 42.5 43Z" }),
    svg("path", { class: "lines", d: "M46.5 39v1.5M53.5 39v1.5M47.5 45.5Q50 47.5 52.5 45.5" }),
    svg("path", { class: rank.startsWith("J") ? "" : "gold", d: HATS[rank] }),
  ];
  return [svg("rect", { class: "frame", x: 30, y: 10, width: 40, height: 120, rx: 3 }), bothWays(figure)];
}

/** @param {string} name */
function face(name) {
  if (name === FACE_DOWN) {
    const lozenges = [28, 56, 84, 112].flatMap((y) => [31, 69].map((x) => `M${x} ${y - 14}l19 14-19 14-19-14z`));
    return [
      svg("rect", { x: 6, y: 6, width: 88, height: 128, rx: 5 }),
      svg("path", { class: "weave", d: lozenges.join("") }),
    ];
  }
  if (name === "JK") {
    const star = "M15 35l3 7.5 8 .5-6 5.2 2 7.8-7-4.3-7 4.3 2-7.8-6-5.2 8-.5z";
    const corner = () => [
      svg("text", { x: 15, y: 28, textLength: 23, lengthAdjust: "spacingAndGlyphs" }, "Jk"),
      svg("path", { d: star }),
    ];
    return [court(name), bothWays(corner)];
  }
  const [rank, suit] = name === "PN" ? "2S" : name; // A pinella is a black two.
  const [outer, middle] = PIPS[rank] ?? [[], []];
  const pips = [...outer.flatMap((y) => [pip(suit, 37, y), pip(suit, 63, y)]), ...middle.map((y) => pip(suit, 50, y))];
  return [rank === "A" ? pip(suit, 50, 70, 2.4) : rank in HATS ? court(rank) : pips, bothWays(() => index(rank, suit))];
}

/** @type {Map<string, SVGElement>} */
const drawings = new Map();

/** @param {string} name */
export function drawing(name) {
  if (!drawings.has(name)) {
    const kind = name === FACE_DOWN ? "back" : name in WILDS ? `wild-${name}` : `suit-${name[1]}`;
    drawings.set(name, svg("svg", { class: kind, viewBox: "0 0 100 140", "aria-hidden": "true" }, face(name)));
  }
  return present(drawings.get(name)).cloneNode(true);
}

/** @param {string} name */
export function spoken(name) {
  if (name === FACE_DOWN) return "a card face down";
  return WILDS[name] ?? `${RANK_NAMES[name[0]] ?? name[0]} of ${SUIT_NAMES[name[1]]}`;
}

/** @param {string} name */
const inText = (name) =>
  html(
    "span",
    { class: `in-text suit-${name[1]}` },
    WILDS[name] ?? `${name[0].replace("T", "10")}${SIGNS[name[1]]}\ufe0e`,
  );

/**
 * What is drawn on a card's element, and the words for it. A wild card in a meld is named like `JK=TH`.
 * @param {string} name
 */
export function shown(name) {
  const [card, standsFor] = name.split("=");
  return {
    label: spoken(card) + (standsFor ? `, standing for the ${spoken(standsFor)}` : ""),
    content: [drawing(card), standsFor && html("span", { class: "stands-for" }, inText(standsFor))],
  };
}

/**
 * The game's own text, with its cards set as cards.
 * @param {string} text
 */
export const withCards = (text) =>
  text.split(/\b([3-9TJQKA][SHDC]|JK|PN)\b/).map((part, place) => (place % 2 ? inText(part) : part));
