// The table: the seats, what lies between them, and the hand. It draws what it is given, and knows no rule.

import { FACE_DOWN, drawing, inText, spoken, withCards } from "./cards.js";
import { fill, html, keepingFocus } from "./dom.js";

const PLACES = { 2: ["near", "far"], 3: ["near", "left", "right"], 4: ["near", "left", "far", "right"] };
const LEAST_STEP = 25; // Pixels of each card in the hand that a finger can hit.
// From the roomiest on: the size of the cards in melds, and how much of their height shows, in widths.
const MELD_SIZES = [
  [1, 1.4],
  [0.86, 1.4],
  [0.86, 0.9],
  [0.76, 0.9],
  [0.66, 0.9],
  [0.58, 0.9],
];

/** A key for each card that tells it from its twins. */
export function keyed(cards) {
  const seen = {};
  return cards.map((card) => `${card}#${(seen[card] = (seen[card] ?? 0) + 1)}`);
}

export const cardOf = (key) => key.split("#")[0];

export class Felt {
  node = html("section", { class: "felt", onkeydown: (event) => this.#moveFocus(event) });
  #scene;
  #look;
  #drawn = null;

  constructor() {
    new ResizeObserver(() => this.#scene && this.#fit()).observe(this.node);
  }

  /**
   * `look` may have the `bar` above the hand; the `picked` keys; `isDimmed(card)`; the `offered` targets; the `order` of
   * the hand; `tags`, each with a `text`, a `kind`, and the `cards` or the `target` that it goes on; and `onCard(key,
   * event)` and `onTarget(target, event)`.
   */
  draw(scene, look = {}) {
    const before = this.#scene;
    [this.#scene, this.#look] = [scene, { picked: [], offered: [], tags: [], ...look }];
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
    keepingFocus(this.node, () => fill(this.node, parts), look.focus);
    this.#fit();
    this.node.querySelector(".panels")?.scrollTo(0, scrolled);
    this.#animate(before);
  }

  #placeOf(seat) {
    const seats = this.#scene.seats.length;
    return PLACES[seats][(seat - this.#scene.seat + seats) % seats];
  }

  #card(name, key, { tags = [], onclick, ...attributes } = {}) {
    const [card, standsFor] = name.split("=");
    const label = spoken(card) + (standsFor ? `, standing for the ${spoken(standsFor)}` : "");
    return html(
      onclick ? "button" : "span",
      {
        ...attributes,
        ...(onclick ? { onclick, type: "button" } : { role: "img" }),
        class: ["card", card === FACE_DOWN && "face-down", ...(attributes.class ?? [])],
        "aria-label": [label, ...tags.map((tag) => tag.text)].join(", "),
        "data-key": key,
      },
      drawing(card),
      standsFor && html("span", { class: "stands-for" }, inText(standsFor)),
      tagged(tags),
    );
  }

  #tagsOn(seat, key) {
    const isMover = seat === this.#scene.to_move && key.endsWith("#1");
    return isMover ? this.#look.tags.filter((tag) => tag.cards?.includes(cardOf(key))) : [];
  }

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
      html("span", { class: "player", title: player }, player),
      html("span", { class: "notes" }, facts.filter(Boolean).join(" · ")),
    );
  }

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

  #played({ seat, card }) {
    return this.#card(card, `trick/${seat}/${card}`, { class: [this.#placeOf(seat)] });
  }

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

  #spread({ cards, label, target, by_depth: byDepth }, zone) {
    const { offered, onTarget, tags } = this.#look;
    const aim = (place) => ({
      class: [offered.includes(place) && "offered", place === this.#look.aimedAt && "aimed-at"],
      tags: tags.filter((tag) => place && tag.target === place),
      ...(place && onTarget && { onclick: (event) => onTarget(place, event), "data-target": place }),
    });
    const drawn = keyed(cards).map((key, at) =>
      this.#card(
        cardOf(key),
        `${target || zone.split(":")[0]}/${key}`,
        byDepth ? aim(`${target}:${cards.length - at}`) : {},
      ),
    );
    const { tags: own = [], class: classes = [], ...whole } = byDepth ? {} : aim(target);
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
    const { picked, onCard, isDimmed, order } = this.#look;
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
        ...(onCard && { onclick: (event) => onCard(key, event), "aria-pressed": String(picked.includes(key)) }),
      });
    });
    return html("div", { class: "hand fan", role: "group", "aria-label": "The hand" }, cards);
  }

  /** The hand in rows of equal length, and the melds as large as they fit. */
  #fit() {
    const hand = this.node.querySelector(".hand");
    const [cards, width] = [hand.children.length, hand.firstChild?.offsetWidth];
    if (cards) {
      const room = hand.parentNode.clientWidth - width - 2;
      const inRow = Math.ceil(cards / Math.ceil(cards / (1 + Math.floor(room / LEAST_STEP))));
      const step = Math.floor(Math.min(0.62 * width, room / Math.max(1, inRow - 1)));
      hand.style.setProperty("--step", `${step}px`);
      hand.style.width = `${width + step * (inRow - 1) + 1}px`;
    }
    const panels = this.node.querySelector(".panels");
    for (const [scale, height] of panels ? MELD_SIZES : []) {
      panels.style.setProperty("--scale", scale);
      panels.style.setProperty("--height", height);
      if (panels.scrollHeight <= panels.clientHeight + 1) break;
    }
  }

  /** A card that is new in its place flies in from the seat that has just moved. */
  #animate(before) {
    const cards = [...this.node.querySelectorAll(".middle .card[data-key], .hand .card")];
    const known = this.#drawn;
    this.#drawn = new Set(cards.map((card) => card.dataset.key));
    const plate = this.node.querySelector(`.plate[data-seat="${before?.to_move}"]`);
    if (!known || !plate || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    for (const card of cards.filter((each) => !known.has(each.dataset.key))) {
      const isOnTheSide = card.closest(".of-tricks .zones");
      const from = (card.closest(".hand") ? this.node.querySelector(".zones") : plate).getBoundingClientRect();
      const to = card.getBoundingClientRect();
      const translate = `${from.x + from.width / 2 - to.x - to.width / 2}px ${from.y - to.y}px`;
      card.animate([{ offset: 0, opacity: 0.2, ...(!isOnTheSide && { translate }) }], {
        duration: 220,
        easing: "ease-out",
      });
    }
  }

  #moveFocus(event) {
    const step = { ArrowLeft: "previousElementSibling", ArrowRight: "nextElementSibling" }[event.key];
    if (step && event.target.matches("button.card")) event.target[step]?.focus();
  }
}

const tagged = (tags) =>
  tags.length > 0 &&
  html(
    "span",
    { class: "tags" },
    tags.map((tag) => html("span", { class: ["tag", tag.kind] }, tag.text)),
  );

/** An agent's probabilities as tags, summed over the moves that are about the same card or place. */
export function shareTags(moves, kind) {
  const [byCard, byTarget] = [new Map(), new Map()];
  for (const { cards, target, share } of moves) {
    for (const card of new Set(cards)) byCard.set(card, (byCard.get(card) ?? 0) + share);
    if (target && !cards.length) byTarget.set(target, (byTarget.get(target) ?? 0) + share);
  }
  const tag = (share) => ({ kind, text: `${Math.round(100 * share)}%` });
  return [
    ...[...byCard].map(([card, share]) => ({ cards: [card], ...tag(share) })),
    ...[...byTarget].map(([target, share]) => ({ target, ...tag(share) })),
  ];
}
