// What a person has picked, been offered and been told since the last move. It knows no rule, and touches no DOM.

import { keyed } from "./keys.js";

const MOST_BUTTONS = 4;
const IGNORES_CARDS = {
  text: "You cannot discard yet. To take from the pile instead, press the button",
  isRefusal: false,
};

export class Turn {
  /** @type {Api.Offer[]} Those for the picked cards. */
  #offers = [];
  /** @type {Api.WeighedMove[]} */
  hint = [];
  /** @type {{ text: string, isRefusal: boolean } | null} A refusal answers an attempt. A remark only explains. */
  remark = null;
  /** @type {string | null} A target that has been chosen, and whose move must still be chosen or confirmed. */
  aimedAt = null;

  /** @param {Api.PlayingFrame} frame */
  constructor(frame) {
    this.frame = frame;
    this.isMine = frame.to_move === frame.seat;
    /** The keys of the cards that the move must use. They stay picked. */
    this.owed = this.isMine ? keyed(frame.board.picked) : [];
    this.picked = this.owed;
  }

  get offers() {
    return [...this.frame.offers, ...this.#offers];
  }

  /** Whether the prompt points at the hand, and not at the buttons. */
  get needsCards() {
    return this.frame.playable.length > 0;
  }

  /**
   * Pick a card, or put it back. Where one card is a move, it takes the place of any other.
   * @param {string} key
   */
  pick(key) {
    const others = this.picked.filter((each) => each !== key);
    const isPutBack = others.length < this.picked.length && !this.owed.includes(key);
    this.#setPicked(this.frame.board.picks === 1 ? [key] : isPutBack ? others : [...others, key]);
  }

  putBack() {
    this.#setPicked(this.owed);
  }

  /** @param {string[]} keys */
  #setPicked(keys) {
    [this.picked, this.#offers, this.remark, this.aimedAt] = [keys, [], null, null];
  }

  /**
   * Take in what the server allows for the picked cards, and for the target if one was pointed at.
   * @param {Api.Offers} answer
   * @param {string} target
   */
  learn({ offers, refusal }, target) {
    const { picks } = this.frame.board;
    const isWhole = this.picked.length === (picks ?? this.picked.length);
    this.#offers = this.picked.length && isWhole ? offers : [];
    const isRefusal = Boolean(target) || picks !== null;
    const isPremature = !target && picks !== null && this.picked.length < picks;
    this.remark = refusal && !isPremature ? { text: refusal, isRefusal } : null;
    if (picks === 1 && !this.#offers.length) this.picked = [];
  }

  /**
   * The move that a press on a card makes at once, if any. A finger is less exact, and taps the card twice.
   * @param {{ wasPicked: boolean, isTouch: boolean }} press
   */
  moveByCard({ wasPicked, isTouch }) {
    return this.frame.board.picks === 1 && (wasPicked || !isTouch) ? this.#offers[0] : undefined;
  }

  /**
   * The move that a press on a target makes at once, if any. Otherwise its moves become the only buttons.
   * @param {string} target
   * @param {{ isByDepth?: boolean, isTouch?: boolean }} press In a pile, a finger can easily hit the wrong card.
   */
  moveByTarget(target, { isByDepth = false, isTouch = false }) {
    const fitting = this.offers.filter((offer) => offer.target === target);
    const ignoresCards = isByDepth && this.picked.length > 0 && fitting.some(({ cards }) => !cards.length);
    const isSure = !ignoresCards && (!isTouch || !isByDepth || this.aimedAt === target);
    if (fitting.length === 1 && isSure) return fitting[0];
    if (fitting.length) [this.aimedAt, this.remark] = [target, ignoresCards ? IGNORES_CARDS : null];
    return undefined;
  }

  /** Where there are many offers, the table's own places stand for them, but for the one that a hint names. */
  get choices() {
    const all = this.offers.filter((offer) => !this.aimedAt || offer.target === this.aimedAt);
    const series = all.filter((offer) => offer.series);
    const isCrowded = !this.aimedAt && all.filter((offer) => offer.target).length > MOST_BUTTONS;
    const buttons = all.filter(
      ({ series, target, label }) => !series && (!isCrowded || !target || label === this.hint[0]?.label),
    );
    return { buttons, series, isCrowded };
  }

  get prompt() {
    if (this.hint.length) return `Hint: ${this.hint[0].label}.`;
    return this.choices.isCrowded && this.picked.length ? "Choose a place that is lit." : this.frame.board.prompt;
  }
}
