// The table: the seats, what lies between them, and the hand. It draws what it is given, and knows no rule.

import { FACE_DOWN, shown, withCards } from "./cards.js";
import { fill, find, html, keepingFocus, shortName } from "./dom.js";
import { cardOf, keyed } from "./keys.js";
import { present } from "./present.js";

/** @import { Attributes, ClassName, Content } from "./dom.js" */

/**
 * A word that is shown on some `cards` of the seat to move, or on a `target`.
 * @typedef {{ text: string, kind: string, cards?: string[], target?: string }} Tag
 */
/**
 * What is drawn besides the scene, and what happens when the table is clicked.
 * @typedef {object} Look
 * @property {Content} [bar] What is shown above the hand.
 * @property {string[]} [picked] The keys of the cards that are picked.
 * @property {string[]} [fresh] The keys of the cards that have just come into the hand.
 * @property {string[]} [offered] The targets that are lit.
 * @property {string | null} [aimedAt] The target that has been chosen, if its move needs confirming.
 * @property {Tag[]} [tags]
 * @property {((one: string, other: string) => number) | false} [order] How the hand is sorted.
 * @property {(card: string) => boolean} [isDimmed]
 * @property {(key: string, event: PointerEvent) => void} [onCard]
 * @property {(target: string, event: PointerEvent) => void} [onTarget]
 */
/** @typedef {{ tags?: Tag[], class?: ClassName[], attributes?: Attributes }} Trim */

/** @type {Record<number, string[]>} */
const PLACES = { 2: ["near", "far"], 3: ["near", "left", "right"], 4: ["near", "left", "far", "right"] };
const LEAST_STEP = 25; // Pixels of each card in the hand that a finger can hit.
// From the roomiest on, the classes that the style sheet has for melds. In none is a rank under 12 pixels.
const MELD_SIZES = ["whole", "short", "corners"];

export class Felt {
  node = html("section", { class: "felt" });
  /** @type {Api.Scene | undefined} */
  #latest;
  /** @type {Look} */
  #look = {};
  /** @type {Set<string | null> | undefined} */
  #drawn;

  constructor() {
    new ResizeObserver(() => this.#latest && this.#fit()).observe(this.node);
  }

  get #scene() {
    return present(this.#latest);
  }

  /**
   * @param {Api.Scene} scene
   * @param {Look} look
   */
  draw(scene, look = {}) {
    const before = this.#latest;
    [this.#latest, this.#look] = [scene, look];
    const seats = scene.seats.map((_, place) => (scene.seat + place) % scene.seats.length);
    const { zones, trick, facts } = scene.board;
    const panels = zones.filter((zone) => zone.is_panel);
    const scrolled = this.node.querySelector(".panels")?.scrollTop ?? 0;
    this.node.className = `felt seats-${seats.length} ${trick ? "of-tricks" : "of-melds"}`;
    const parts = [
      seats.slice(1).map((seat) => this.#rival(seat)),
      html(
        "div",
        { class: "middle" },
        html(
          "div",
          { class: "facts" },
          facts.map((fact) => html("span", {}, withCards(fact))),
        ),
        html(
          "div",
          { class: "zones" },
          zones.filter((zone) => !zone.is_panel).map((zone) => this.#zone(zone)),
        ),
        trick &&
          html(
            "div",
            { class: "trick" },
            trick.map((play) => this.#played(play)),
          ),
        panels.length > 0 &&
          html(
            "div",
            { class: "panels" },
            panels.map((zone) => this.#zone(zone)),
          ),
      ),
      html("div", { class: "bar" }, this.#look.bar),
      html("div", { class: "own" }, this.#hand(), this.#plate(scene.seat)),
    ];
    keepingFocus(this.node, () => fill(this.node, parts));
    this.#fit();
    this.node.querySelector(".panels")?.scrollTo(0, scrolled);
    this.#animate(before);
  }

  /** @param {number} seat */
  #placeOf(seat) {
    const seats = this.#scene.seats.length;
    return PLACES[seats][(seat - this.#scene.seat + seats) % seats];
  }

  /**
   * @param {string} name
   * @param {string} key
   * @param {Trim} trim
   */
  #card(name, key, { tags = [], class: classes = [], attributes = {} } = {}) {
    const { label, content } = shown(name);
    return html(
      attributes.onclick ? "button" : "span",
      {
        ...attributes,
        ...(attributes.onclick ? { type: "button" } : { role: "img" }),
        class: ["card", name === FACE_DOWN && "face-down", ...classes],
        "aria-label": [label, ...tags.map((tag) => tag.text)].join(", "),
        "data-key": key,
      },
      content,
      tagged(tags),
    );
  }

  /**
   * @param {number} seat
   * @param {string} key
   */
  #tagsOn(seat, key) {
    const isMover = seat === this.#scene.to_move && key.endsWith("#1");
    const { tags = [] } = this.#look;
    return isMover ? tags.filter((tag) => tag.cards?.includes(cardOf(key))) : [];
  }

  /** @param {number} seat */
  #plate(seat) {
    const { name, player, notes, cards, is_partner: isPartner } = this.#scene.seats[seat];
    const facts = [
      isPartner && "partner",
      !this.#scene.board.trick && `${cards.length} card${cards.length === 1 ? "" : "s"}`,
      ...notes,
    ];
    return html(
      "div",
      { class: ["plate", seat === this.#scene.to_move && "to-move"], "data-seat": seat },
      html("b", {}, name),
      seat === this.#scene.dealer && html("span", { class: "dealer", title: "The dealer" }, "D"),
      html("span", { class: "player", title: player }, shortName(player)),
      html("span", { class: "notes" }, facts.filter(Boolean).join(" · ")),
    );
  }

  /** @param {number} seat */
  #rival(seat) {
    const cards = keyed(this.#scene.seats[seat].cards).map((key) =>
      this.#card(cardOf(key), `seat-${seat}/${key}`, { tags: this.#tagsOn(seat, key) }),
    );
    return html(
      "div",
      { class: ["rival", this.#placeOf(seat)] },
      this.#plate(seat),
      html("div", { class: "fan" }, cards),
    );
  }

  /** @param {Api.TrickCard} play */
  #played({ seat, card }) {
    return this.#card(card, `trick/${seat}/${card}`, {
      class: [this.#placeOf(seat)],
      attributes: { "data-played-by": seat },
    });
  }

  /** @param {Api.Zone} zone */
  #zone({ label, spreads, is_panel: isPanel }) {
    const room = spreads.reduce((sum, spread) => sum + spread.cards.length + 3, 8);
    return html(
      "div",
      { class: isPanel ? "panel" : "zone", "--room": room },
      html("h3", {}, label),
      html(
        "div",
        { class: "spreads" },
        spreads.map((spread) => this.#spread(spread, label)),
      ),
    );
  }

  /**
   * @param {Api.Spread} spread
   * @param {string} zone
   */
  #spread({ cards, label, target, by_depth: byDepth }, zone) {
    const { offered = [], onTarget, tags = [] } = this.#look;
    /** @type {(place: string) => Trim} */
    const aim = (place) => ({
      class: [offered.includes(place) && "offered", place === this.#look.aimedAt && "aimed-at"],
      tags: tags.filter((tag) => place && tag.target === place),
      attributes: place && onTarget ? { onclick: (event) => onTarget(place, event), "data-target": place } : {},
    });
    const drawn = keyed(cards).map((key, at) =>
      this.#card(
        cardOf(key),
        `${target || zone.split(":")[0]}/${key}`,
        byDepth ? aim(`${target}:${cards.length - at}`) : {},
      ),
    );
    const { tags: own = [], class: classes = [], attributes: whole = {} } = byDepth ? {} : aim(target);
    return html(
      whole.onclick ? "button" : "div",
      {
        ...whole,
        class: ["spread", byDepth && "by-depth", ...classes],
        "data-key": target,
        title: whole.onclick && (label || zone),
      },
      html("span", { class: "fan" }, drawn.length ? drawn : html("span", { class: "card slot" }, label)),
      drawn.length > 0 && label && html("span", { class: "number" }, label),
      tagged(own),
    );
  }

  #hand() {
    const { seat, seats, board } = this.#scene;
    const { picked = [], onCard, isDimmed, order } = this.#look;
    const marks = keyed(board.marks.map(([card]) => card));
    const cards = keyed(order ? seats[seat].cards.toSorted(order) : seats[seat].cards).map((key) => {
      const mark = marks.includes(key) ? [{ text: board.marks[marks.indexOf(key)][1], kind: "mark" }] : [];
      return this.#card(cardOf(key), `hand/${key}`, {
        class: [
          picked.includes(key) && "picked",
          isDimmed?.(cardOf(key)) && "dimmed",
          this.#look.fresh?.includes(key) && "fresh",
        ],
        tags: [...this.#tagsOn(seat, key), ...mark],
        attributes: onCard && { onclick: (event) => onCard(key, event), "aria-pressed": String(picked.includes(key)) },
      });
    });
    return html("div", { class: "hand fan", role: "group", "aria-label": "The hand" }, cards);
  }

  /** The hand in rows of equal length, and the melds as large as they fit. */
  #fit() {
    const hand = present(find(this.node, ".hand"));
    const cards = hand.children.length;
    if (cards) {
      const width = present(find(hand, ".card")).offsetWidth;
      const own = present(hand.parentElement);
      const beside =
        getComputedStyle(own).flexDirection === "column" ? 0 : present(find(own, ".plate")).offsetWidth + 12;
      const room = own.clientWidth - beside - width - 2;
      const inRow = Math.ceil(cards / Math.ceil(cards / (1 + Math.floor(room / LEAST_STEP))));
      const step = Math.floor(Math.min(0.62 * width, room / Math.max(1, inRow - 1)));
      hand.style.setProperty("--step", `${step}px`);
      hand.style.width = `${width + step * (inRow - 1) + 1}px`;
    }
    const panels = find(this.node, ".panels");
    if (!panels) return;
    const middle = present(panels.parentElement);
    const overflow = () => panels.scrollHeight - panels.clientHeight - panels.scrollTop > 2;
    for (const size of MELD_SIZES) {
      middle.dataset.size = size;
      if (panels.scrollHeight <= panels.clientHeight + 2) break;
    }
    panels.onscroll = () => middle.classList.toggle("has-more", overflow());
    middle.classList.toggle("has-more", overflow());
  }

  /**
   * A card that is new in its place flies in from the seat that has just moved.
   * @param {Api.Scene | undefined} before
   */
  #animate(before) {
    const cards = [...this.node.querySelectorAll(".middle .card[data-key], .hand .card")];
    const known = this.#drawn;
    this.#drawn = new Set(cards.map((card) => card.getAttribute("data-key")));
    if (!known || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    for (const card of cards.filter((each) => !known.has(each.getAttribute("data-key")))) {
      const seat = card.closest("[data-played-by]")?.getAttribute("data-played-by") ?? before?.to_move;
      const plate = this.node.querySelector(`.plate[data-seat="${seat}"]`);
      if (!plate) continue;
      const isOnTheSide = card.closest(".of-tricks .zones");
      const from = (card.closest(".hand") ? present(find(this.node, ".zones")) : plate).getBoundingClientRect();
      const to = card.getBoundingClientRect();
      const translate = `${from.x + from.width / 2 - to.x - to.width / 2}px ${from.y - to.y}px`;
      card.animate([{ offset: 0, opacity: 0.2, ...(!isOnTheSide && { translate }) }], {
        duration: 220,
        easing: "ease-out",
      });
    }
  }
}

/** @param {Tag[]} tags */
const tagged = (tags) =>
  tags.length > 0 &&
  html(
    "span",
    { class: "tags" },
    tags.map((tag) => html("span", { class: ["tag", tag.kind] }, tag.text)),
  );

/**
 * An agent's probabilities as tags, summed over the moves that are about the same card or place.
 * @param {Api.WeighedMove[]} moves
 * @param {string} kind
 * @returns {Tag[]}
 */
export function shareTags(moves, kind) {
  /** @type {Map<string, number>[]} */
  const [byCard, byTarget] = [new Map(), new Map()];
  for (const { cards, target, share } of moves) {
    for (const card of new Set(cards)) byCard.set(card, (byCard.get(card) ?? 0) + share);
    if (target && !cards.length) byTarget.set(target, (byTarget.get(target) ?? 0) + share);
  }
  /** @param {number} share */
  const tag = (share) => ({ kind, text: `${Math.round(100 * share)}%` });
  return [
    ...[...byCard].map(([card, share]) => ({ cards: [card], ...tag(share) })),
    ...[...byTarget].map(([target, share]) => ({ target, ...tag(share) })),
  ];
}
