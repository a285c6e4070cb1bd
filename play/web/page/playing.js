// A person's game. The server says what may be done with the cards that are picked, and why not otherwise.

import { hashOf } from "./address.js";
import { moveFocus } from "./arrows.js";
import { withCards } from "./cards.js";
import {
  button,
  dialog,
  fill,
  find,
  html,
  isWithin,
  keepingFocus,
  labelled,
  oneAtATime,
  pause,
  select,
} from "./dom.js";
import { Felt, shareTags } from "./felt.js";
import { cardOf, keyed } from "./keys.js";
import { showRules } from "./lesson.js";
import { present } from "./present.js";
import { isOnKeyboard, repeats } from "./presses.js";
import { call, report, sentence, tell } from "./server.js";
import { recounted, scoreSheet, shares, toSide, whyWon } from "./sheets.js";
import { Turn } from "./turn.js";

/** @import { Action } from "./dom.js" */

/** @type {[milliseconds: number, label: string][]} */
const PACES = [
  [1500, "slow"],
  [800, "steady"],
  [300, "brisk"],
  [0, "instant"],
];
const QUICK_REPLY = 50; // Milliseconds.
const POLL = 1500; // For moves made in another tab or at the terminal.

export class Playing {
  #felt = new Felt();
  #side = html("aside");
  /** @type {Turn | undefined} */
  #latest;
  /** @type {string[]} The keys of the cards that the last move brought into the hand. */
  #fresh = [];
  /** @type {number | undefined} */
  #timer;
  #isBusy = false;
  /** A deal begins with the focus on no move, so that a second Enter on the button that dealt it makes none. */
  #awaitsAKey = true;
  #byRank = false;
  #pace = Number(localStorage.pace ?? PACES[1][0]);

  /**
   * @param {string} game
   * @param {AbortSignal} signal
   */
  constructor(game, signal) {
    this.game = game;
    this.signal = signal;
    addEventListener("keydown", (event) => this.#onKey(event), { signal });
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
      toSide("Score", this.#side),
      labelled("Pace", select(PACES, this.#pace, setPace)),
    );
    await this.#show(frame);
  }

  get #turn() {
    return present(this.#latest);
  }

  get #frame() {
    return this.#turn.frame;
  }

  /**
   * Ask for the next frame. Nothing else is asked meanwhile.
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
      if (name !== "table") tell(null, "");
      if (!this.signal.aborted) await (name === "play" ? this.#showWithReply(frame) : this.#show(frame));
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
      if (frame && (frame.at !== this.#frame.at || !this.#turn.isMine)) this.#send("table", { game: this.game });
      else if (!this.#isBusy) this.#poll();
    }, POLL);
  }

  /**
   * Show the person's move and the first reply to it. A quick reply is drawn with the move, since drawing is slow.
   * @param {Api.PlayingFrame} frame
   */
  async #showWithReply(frame) {
    const isTrickFull = frame.board.trick?.length === frame.seats.length; // It stays for a while.
    if (frame.to_move === frame.seat || isTrickFull || this.#endsDeal(frame)) return this.#show(frame);
    const reply = call("advance", { game: this.game, at: frame.at });
    const isQuick = await Promise.race([reply, pause(QUICK_REPLY)]);
    if (!isQuick && !this.signal.aborted) this.#lay(frame);
    const next = await reply;
    if (!this.signal.aborted) await this.#show(next);
  }

  /** @param {Api.PlayingFrame} frame */
  #endsDeal(frame) {
    return this.#latest !== undefined && frame.sheet.deals > this.#frame.sheet.deals;
  }

  /**
   * Put a frame on the table.
   * @param {Api.PlayingFrame} frame
   */
  #lay(frame) {
    const before = !this.#endsDeal(frame) && this.#latest?.frame;
    /** @param {Api.Scene} each */
    const handOf = (each) => keyed(each.seats[each.seat].cards);
    this.#fresh = before ? handOf(frame).filter((key) => !handOf(before).includes(key)) : [];
    this.#latest = new Turn(frame);
    this.#draw();
    this.#drawSide();
    const isElsewhere = document.activeElement?.closest("header, aside, dialog");
    if (isOnKeyboard() && !isElsewhere && !this.#awaitsAKey) this.#focusOnPrompt();
  }

  /**
   * Lay a frame, and go on to what follows it: a recount, the person's turn, or the next bot's move.
   * @param {Api.PlayingFrame} frame
   */
  async #show(frame) {
    const isDealOver = this.#endsDeal(frame);
    if (isDealOver && frame.to_move !== null) {
      if (frame.deal_end) this.#felt.draw(frame.deal_end);
      await pause(this.#pace);
      await this.#recount(frame.sheet, "The deal is over", [["Next deal"]]);
      this.#awaitsAKey = true;
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    }
    this.#lay(frame);
    if (frame.to_move === null) {
      const actions = /** @type {Action[]} */ ([...this.#afterwards(), ["Close"]]);
      if (isDealOver) pause(this.#pace).then(() => this.#recount(frame.sheet, present(frame.sheet.result), actions));
    } else if (this.#turn.isMine) {
      if (this.#turn.picked.length) await this.#ask();
      this.#poll();
    } else {
      this.#timer = setTimeout(() => this.#send("advance", { game: this.game, at: frame.at }), this.#pace);
    }
  }

  /**
   * Resolves once its dialog is closed.
   * @param {Api.ScoreSheet} sheet
   * @param {string} title
   * @param {Action[]} [actions]
   */
  async #recount(sheet, title, actions, deal = sheet.deals) {
    const recount = await call("recount", { game: this.game, deal }).catch(report);
    if (recount && !this.signal.aborted)
      await dialog(
        title,
        [actions && whyWon(sheet), recounted(recount), sheet.target && actions && scoreSheet(sheet)],
        actions,
        "beside",
      );
  }

  /**
   * The move is for the moment at which it was offered, so it is ignored if the game has gone on meanwhile.
   * @param {Api.Offer} offer
   */
  #make({ moves, question, label }, at = this.#frame.at) {
    const send = () => {
      repeats.acted();
      this.#awaitsAKey = false;
      this.#send("play", { game: this.game, at, moves });
    };
    if (!question) return send();
    repeats.acted();
    dialog(question, null, [["Cancel"], [withCards(label), send]]);
  }

  /** False if the answer is out of date by the time that it comes. */
  async #ask(target = "") {
    const [turn, picked] = [this.#turn, this.#turn.picked];
    const answer = await call("offers", { game: this.game, cards: picked.map(cardOf), target }).catch(report);
    if (answer?.at !== this.#frame.at || turn !== this.#turn || picked !== turn.picked) return false;
    turn.learn(answer, target);
    this.#draw();
    return true;
  }

  /**
   * @param {string} key
   * @param {PointerEvent} event
   */
  async #onCard(key, event) {
    const press = { wasPicked: this.#turn.picked.includes(key), isTouch: event.pointerType === "touch" };
    // The move is made only once the server has answered, and a repeat may come before that.
    if (this.#frame.board.picks === 1 && (press.wasPicked || !press.isTouch)) repeats.acted();
    this.#turn.pick(key);
    const offer = (await this.#ask()) && this.#turn.moveByCard(press);
    if (offer) this.#make(offer);
  }

  /**
   * @param {string} target
   * @param {PointerEvent} event
   */
  async #onTarget(target, event) {
    const press = { isTouch: event.pointerType === "touch", isByDepth: isWithin(event, ".by-depth") };
    if (!press.isTouch) repeats.acted();
    if (!(await this.#ask(target))) return;
    const offer = this.#turn.moveByTarget(target, press);
    if (offer) return this.#make(offer);
    this.#draw();
    if (this.#turn.aimedAt && isOnKeyboard()) find(this.#felt.node, ".offers button")?.focus();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (!this.#latest || event.ctrlKey || event.metaKey || event.altKey || isWithin(event, "dialog")) return;
    if (moveFocus(this.#felt.node, event.key)) event.preventDefault();
    else if (isWithin(event, "select")) return;
    else if (event.key.startsWith("Arrow") && !isWithin(event, ".felt, aside")) this.#focusOnPrompt();
    if (event.key === "h") {
      if (document.activeElement === document.body) this.#focusOnPrompt();
      this.#hint();
    }
    if (event.key === "Escape" && this.#turn.isMine) {
      this.#turn.putBack();
      this.#ask();
    }
  }

  /** Never on a move that would ask first. */
  #focusOnPrompt() {
    const selector = this.#turn.needsCards ? ".hand button:not(.dimmed)" : ".offers button:not(.asks)";
    (find(this.#felt.node, selector) ?? find(this.#felt.node, ".offered"))?.focus({ preventScroll: true });
    this.#awaitsAKey = false;
  }

  async #hint() {
    if (!this.#turn.isMine) return;
    const answer = await call("hint", { game: this.game }).catch(report);
    if (answer?.at !== this.#frame.at) return;
    Object.assign(this.#turn, { hint: answer.moves, remark: null });
    this.#draw();
    this.#drawSide();
  }

  #draw() {
    const { frame, picked, aimedAt, offers, hint, isMine } = this.#turn;
    const { playable, board, ranks } = frame;
    /** @param {string} card */
    const rankOf = (card) => ("SHDC".includes(card[1]) ? ranks.indexOf(card[0]) : ranks.length);
    const hadFocus = this.#felt.node.contains(document.activeElement);
    this.#felt.draw(frame, {
      picked,
      aimedAt,
      fresh: this.#fresh,
      bar: this.#bar(),
      offered: offers.map((offer) => offer.target).filter(Boolean),
      tags: shareTags(hint, "first"),
      order: this.#byRank && ((one, other) => rankOf(one) - rankOf(other)),
      isDimmed: (card) => board.picks !== null && playable.length > 0 && !playable.includes(card),
      ...(isMine && {
        onCard: (key, event) => this.#onCard(key, event),
        onTarget: (target, event) => this.#onTarget(target, event),
      }),
    });
    if (hadFocus && isOnKeyboard() && !this.#felt.node.contains(document.activeElement)) this.#focusOnPrompt();
  }

  #bar() {
    const { frame, remark, isMine, choices, prompt } = this.#turn;
    /** @type {(text: string, kind?: string) => HTMLElement} */
    const said = (text, kind) => html("p", { class: kind, role: "status" }, withCards(sentence(text)));
    if (frame.to_move === null) {
      const buttons = this.#afterwards().map(([label, act]) => button(label, act, { "data-key": String(label) }));
      return [said(present(frame.sheet.result)), whyWon(frame.sheet), html("div", { class: "offers" }, buttons)];
    }
    if (!isMine) {
      const thinking = html("p", { class: "thinking" }, `${frame.seats[frame.to_move].name} is thinking`);
      return [said(present(frame.log.at(-1))), thinking];
    }
    const buttons = choices.buttons.map((offer) =>
      button(withCards(offer.label), () => this.#make(offer, frame.at), {
        class: Boolean(offer.question) && "asks",
        "data-key": `offer/${offer.label}`,
      }),
    );
    return [
      remark ? said(remark.text, remark.isRefusal ? "refusal" : "remark") : said(prompt),
      html(
        "div",
        { class: "offers" },
        buttons,
        choices.series.length > 0 && this.#seriesList(choices.series, frame.at),
      ),
    ];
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
    return [select([[null, name], ...choices], null, choose, { "aria-label": name, "data-key": name }), confirm];
  }

  #drawSide() {
    const { sheet, log, caveats } = this.#frame;
    const { hint } = this.#turn;
    const lines = log.toReversed().map((line) => html("li", {}, withCards(line)));
    const warnings = caveats.map((caveat) => html("p", {}, sentence(caveat)));
    const score = scoreSheet(sheet, (deal) => this.#recount(sheet, `Deal ${deal}`, undefined, deal));
    keepingFocus(this.#side, () =>
      fill(
        this.#side,
        warnings.length > 0 &&
          html("section", { class: "caveats" }, html("h2", {}, "Play and hints may be poor"), warnings),
        hint.length > 0 && html("section", {}, html("h2", {}, "The champion would"), shares(hint, "first")),
        html("section", {}, html("h2", {}, "Score"), score),
        html("section", { class: "grows" }, html("h2", {}, "Moves"), html("ol", { class: "log" }, lines)),
      ),
    );
  }

  /** @returns {Action[]} */
  #afterwards() {
    /** @param {string} tab */
    const lookBack = (tab) =>
      oneAtATime(async () => {
        const found = await call("look_back", { game: this.game }).catch(report);
        if (found) location.hash = hashOf({ ...found, tab });
      });
    return [
      ["Review my play", lookBack("review")],
      ["See all the hands", lookBack("thinking")],
      ["New game", () => (location.hash = "")],
    ];
  }
}
