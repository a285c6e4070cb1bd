// A person's game. The server says what may be done with the cards that are picked, and why not otherwise.

import { hashOf } from "./address.js";
import { withCards } from "./cards.js";
import { button, dialog, fill, html, isWithin, labelled, pause, select } from "./dom.js";
import { cardOf, Felt, keyed, shareTags } from "./felt.js";
import { present } from "./present.js";
import { call, report, sentence } from "./server.js";
import { itemised, scoreSheet, shares, showRules } from "./sheets.js";

/** @import { Action, OnClick } from "./dom.js" */

/**
 * What has been picked, offered and said since the last move.
 * @typedef {object} Turn
 * @property {string[]} picked
 * @property {string[]} fresh
 * @property {Api.Offer[]} offers
 * @property {Api.WeighedMove[]} hint
 * @property {string | null} [refusal]
 * @property {string | null} [aimedAt]
 */

/** @type {[milliseconds: number, label: string][]} */
const PACES = [
  [1500, "slow"],
  [800, "steady"],
  [300, "brisk"],
  [0, "instant"],
];
const POLL = 1500; // For moves made in another tab or at the terminal.
const MOST_BUTTONS = 4;

export class Playing {
  #felt = new Felt();
  #side = html("aside");
  /** @type {Api.PlayingFrame | undefined} */
  #latest;
  /** @type {number | undefined} */
  #timer;
  #isBusy = false;
  #usesKeys = false;
  #byRank = false;
  #pace = Number(localStorage.pace ?? PACES[1][0]);
  /** @type {Turn} */
  #turn = { picked: [], fresh: [], offers: [], hint: [] };

  /**
   * @param {string} game
   * @param {AbortSignal} signal
   */
  constructor(game, signal) {
    this.game = game;
    this.signal = signal;
    addEventListener("keydown", (event) => this.#onKey(event), { signal });
    addEventListener("pointerdown", () => (this.#usesKeys = false), { signal });
  }

  /**
   * @param {HTMLElement} main
   * @param {HTMLElement} nav
   */
  async open(main, nav) {
    const frame = await call("table", { game: this.game });
    if (this.signal.aborted) return;
    /** @param {number} pace */
    const setPace = (pace) => (localStorage.pace = this.#pace = pace);
    const sort = () => {
      this.#byRank = !this.#byRank;
      this.#draw();
    };
    fill(main, html("div", { class: "room" }, this.#felt.node, this.#side));
    fill(
      nav,
      button("Hint", () => this.#hint()),
      frame.board.picks === null && button("Sort", sort, { title: "By suit or by rank" }),
      button("Rules", () => showRules(frame.rules)),
      labelled("Pace", select(PACES, this.#pace, setPace)),
    );
    await this.#show(frame);
  }

  get #frame() {
    return present(this.#latest);
  }

  get #isMine() {
    return this.#frame.to_move === this.#frame.seat;
  }

  /**
   * Ask for the next frame. Nothing else is asked meanwhile, so a double click makes one move.
   * @template {"table" | "play" | "advance"} Name
   * @param {Name} name
   * @param {Api.Calls[Name]["request"]} request
   */
  async #send(name, request) {
    if (this.#isBusy || this.signal.aborted) return;
    clearTimeout(this.#timer);
    this.#isBusy = true;
    try {
      const frame = await call(name, request);
      if (!this.signal.aborted) await this.#show(frame);
    } catch (fault) {
      if (!this.signal.aborted) report(fault);
      this.#poll();
    } finally {
      this.#isBusy = false;
    }
  }

  #poll() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(async () => {
      if (this.signal.aborted) return;
      const frame = await call("table", { game: this.game }).catch(report);
      if (frame && (frame.at !== this.#frame.at || !this.#isMine)) this.#send("table", { game: this.game });
      else if (!this.#isBusy) this.#poll();
    }, POLL);
  }

  /** @param {Api.PlayingFrame} frame */
  async #show(frame) {
    const before = this.#latest;
    const isDealOver = before && frame.sheet.deals.length > before.sheet.deals.length;
    if (isDealOver && frame.to_move !== null) {
      if (frame.deal_end) this.#felt.draw(frame.deal_end);
      await pause(this.#pace);
      await dialog("The deal is over", [itemised(frame.sheet), scoreSheet(frame.sheet)], [["Next deal"]]);
    }
    /** @param {Api.Scene} each */
    const handOf = (each) => keyed(each.seats[each.seat].cards);
    const fresh = before && !isDealOver ? handOf(frame).filter((key) => !handOf(before).includes(key)) : [];
    this.#latest = frame;
    this.#turn = { picked: this.#isMine ? keyed(frame.board.picked) : [], offers: [], hint: [], fresh };
    this.#draw();
    this.#drawSide();
    if (frame.to_move === null) {
      if (isDealOver) pause(this.#pace).then(() => this.signal.aborted || this.#sayResult());
    } else if (this.#isMine) {
      if (this.#turn.picked.length) await this.#ask();
      this.#poll();
    } else {
      // A trick that the person has completed stays for a while. Otherwise the first reply comes at once.
      const isReply = before?.to_move === frame.seat && frame.board.trick?.length !== frame.seats.length;
      this.#timer = setTimeout(
        () => this.#send("advance", { game: this.game, at: frame.at }),
        isReply ? 0 : this.#pace,
      );
    }
  }

  /** @param {Api.Offer} offer */
  #make(offer, at = this.#frame.at) {
    return this.#send("play", { game: this.game, at, moves: offer.moves });
  }

  /** False if the answer is out of date by the time that it comes. */
  async #ask(target = "") {
    const [turn, picked] = [this.#turn, this.#turn.picked];
    const answer = await call("offers", { game: this.game, cards: picked.map(cardOf), target }).catch(report);
    if (answer?.at !== this.#frame.at || turn !== this.#turn || picked !== turn.picked) return false;
    const isWhole = picked.length === (this.#frame.board.picks ?? picked.length);
    turn.offers = picked.length && isWhole ? answer.offers : [];
    turn.refusal = target || picked.length > this.#frame.board.picked.length ? answer.refusal : null;
    this.#draw();
    return true;
  }

  /**
   * A card that is a move by itself is played by a click, but a finger is less exact and taps it twice.
   * @param {string} key
   * @param {PointerEvent} event
   */
  async #onCard(key, event) {
    const [turn, { picks }] = [this.#turn, this.#frame.board];
    const wasPicked = turn.picked.includes(key);
    if (picks === 1 && event.detail > 1 && event.pointerType !== "touch") return;
    turn.picked = picks === 1 ? [key] : wasPicked ? turn.picked.filter((each) => each !== key) : [...turn.picked, key];
    [turn.offers, turn.aimedAt] = [[], null];
    if (!(await this.#ask()) || picks !== 1) return;
    if (!turn.offers.length) {
      turn.picked = [];
      this.#draw();
    } else if (wasPicked || event.pointerType !== "touch") await this.#make(turn.offers[0]);
  }

  /**
   * @param {string} target
   * @param {PointerEvent} event
   */
  async #onTarget(target, event) {
    const turn = this.#turn;
    if (event.detail > 1 && event.pointerType !== "touch") return;
    if (!(await this.#ask(target))) return;
    const fitting = this.#offers().filter((offer) => offer.target === target);
    const isUnsure = event.pointerType === "touch" && isWithin(event, ".by-depth") && turn.aimedAt !== target;
    if (fitting.length === 1 && !isUnsure) return this.#make(fitting[0]);
    if (fitting.length) [turn.aimedAt, turn.refusal] = [target, null];
    this.#draw();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    this.#usesKeys = true;
    if (!this.#latest || event.ctrlKey || event.metaKey || event.altKey || isWithin(event, "dialog, select")) return;
    if (event.key === "h") this.#hint();
    if (event.key === "Escape") {
      Object.assign(this.#turn, { picked: [], offers: [], refusal: null, aimedAt: null });
      this.#draw();
    }
  }

  async #hint() {
    if (!this.#isMine) return;
    const answer = await call("hint", { game: this.game }).catch(report);
    if (answer?.at !== this.#frame.at) return;
    this.#turn.hint = answer.moves;
    this.#draw();
    this.#drawSide();
  }

  #offers() {
    return [...this.#frame.offers, ...this.#turn.offers];
  }

  #draw() {
    const { playable, board, ranks } = this.#frame;
    /** @param {string} card */
    const rankOf = (card) => ("SHDC".includes(card[1]) ? ranks.indexOf(card[0]) : ranks.length);
    this.#felt.draw(this.#frame, {
      ...this.#turn,
      bar: this.#bar(),
      offered: this.#offers().map((offer) => offer.target),
      tags: shareTags(this.#turn.hint, "first"),
      order: this.#byRank && ((one, other) => rankOf(one) - rankOf(other)),
      isDimmed: (card) => board.picks !== null && playable.length > 0 && !playable.includes(card),
      ...(this.#isMine && {
        onCard: (key, event) => this.#onCard(key, event),
        onTarget: (target, event) => this.#onTarget(target, event),
        focus: this.#usesKeys && (this.#frame.offers.length ? ".offers button" : ".hand .card:not(.dimmed)"),
      }),
    });
  }

  #bar() {
    const { to_move: toMove, seats, board, sheet, log, at } = this.#frame;
    const { refusal, hint, aimedAt } = this.#turn;
    /** @type {(text: string, kind?: string) => HTMLElement} */
    const said = (text, kind) => html("p", { class: kind, role: "status" }, withCards(text));
    if (toMove === null)
      return [
        said(sentence(present(sheet.result))),
        html(
          "div",
          { class: "offers" },
          this.#afterwards().map((each) => button(...each)),
        ),
      ];
    if (!this.#isMine)
      return [
        said(sentence(present(log.at(-1)))),
        html("p", { class: "thinking" }, `${seats[toMove].name} is thinking`),
      ];

    // Where there are many offers, the table's own places stand for them, and a list for the rest of a series.
    const all = this.#offers().filter((offer) => !aimedAt || offer.target === aimedAt);
    const series = all.filter((offer) => offer.series).slice(MOST_BUTTONS - 1);
    const isCrowded = !aimedAt && all.filter((offer) => offer.target).length > MOST_BUTTONS;
    const shown = all.filter((offer, place) => !series.includes(offer) && !(isCrowded && place && offer.target));
    /** @type {(offer: Api.Offer) => OnClick} */
    const make = (offer) => (event) => event.detail < 2 && this.#make(offer, at);
    /** @type {HTMLElement[]} */
    const offers = shown.map((offer) =>
      button(withCards(offer.label), make(offer), { "data-key": `offer/${offer.label}` }),
    );
    if (series.length) offers.push(...this.#seriesList(series, at));
    const prompt = hint.length
      ? `Hint: ${hint[0].label}.`
      : isCrowded && this.#turn.picked.length
        ? "Choose a place that is lit."
        : board.prompt;
    return [refusal ? said(sentence(refusal), "refusal") : said(prompt), html("div", { class: "offers" }, offers)];
  }

  /**
   * A list of offers that differ only in an amount, and the button that makes the chosen one.
   * @param {Api.Offer[]} series
   * @param {number} at
   */
  #seriesList(series, at) {
    /** @type {[Api.Offer | null, string][]} */
    const choices = series.map((offer) => [offer, offer.label]);
    /** @type {Api.Offer | null} */
    let chosen = null;
    const confirm = button("OK", () => this.#make(present(chosen), at), { hidden: true });
    /** @param {Api.Offer | null} offer */
    const choose = (offer) => {
      chosen = offer;
      confirm.hidden = !offer;
    };
    const name = series[0].series;
    return [select([[null, name], ...choices], null, choose, { "aria-label": name }), confirm];
  }

  #drawSide() {
    const { sheet, log } = this.#frame;
    const lines = log.toReversed().map((line) => html("li", {}, withCards(line)));
    fill(
      this.#side,
      this.#frame.caveats.length > 0 &&
        html(
          "section",
          { class: "caveats" },
          html("h2", {}, "Play and hints may be poor"),
          this.#frame.caveats.map((caveat) => html("p", {}, sentence(caveat))),
        ),
      this.#turn.hint.length > 0 &&
        html("section", {}, html("h2", {}, "The champion would"), shares(this.#turn.hint, "first")),
      html(
        "section",
        {},
        html("h2", {}, "Score"),
        scoreSheet(sheet),
        sheet.last_deal && html("details", {}, html("summary", {}, "The last deal"), itemised(sheet)),
      ),
      html("section", { class: "grows" }, html("h2", {}, "Moves"), html("ol", { class: "log" }, lines)),
    );
  }

  /** @returns {Action[]} */
  #afterwards() {
    /** @param {string} tab */
    const lookBack = (tab) => async () => {
      const found = await call("look_back", { game: this.game }).catch(report);
      if (found) location.hash = hashOf({ ...found, tab });
    };
    return [
      ["Review my play", lookBack("review")],
      ["See all the hands", lookBack("thinking")],
      ["New game", () => (location.hash = "")],
    ];
  }

  #sayResult() {
    const { sheet } = this.#frame;
    dialog(
      present(sheet.result),
      [itemised(sheet), sheet.target && scoreSheet(sheet)],
      [...this.#afterwards(), ["Close"]],
    );
  }
}
