// Stepping through a game, with what the agents think of each position, or with a seat's review.

import { hashOf } from "./address.js";
import { withCards } from "./cards.js";
import { chart } from "./chart.js";
import {
  button,
  dialog,
  fill,
  html,
  input,
  isWithin,
  keepingFocus,
  labelled,
  oneAtATime,
  select,
  shortName,
} from "./dom.js";
import { Felt, shareTags } from "./felt.js";
import { showRules } from "./lesson.js";
import { present } from "./present.js";
import { reviewPanel, reviewTags, verdict } from "./reviewing.js";
import { call, report, sentence, tell } from "./server.js";
import { recounted, scoreSheet, shares, toSide, whyWon } from "./sheets.js";
import { isAtEnd, stepped } from "./stepping.js";

const KINDS = ["first", "second"];
const STEP = 900;
const END = 10 ** 6;

export class Viewing {
  #felt = new Felt();
  #side = html("aside");
  #slider = html("input", { type: "range", min: 0, "aria-label": "Move", oninput: () => this.#onSlide() });
  #toggle = button("Play", () => this.#run(!this.#isRunning), { class: "primary" });
  /** @type {HTMLElement | undefined} */
  #nav;
  /** @type {Api.ViewingFrame | undefined} */
  #latest;
  /** @type {string[]} */
  #agents = [];
  /** @type {(number | null)[]} The agent that is asked, and the one that it is compared with, if any. */
  #advisers = [0, null];
  /** @type {(Api.Thoughts | null)[]} */
  #thoughts = [];
  /** @type {(Api.Values | null)[]} */
  #values = [];
  /** @type {Map<number, Api.Review>} */
  #reviews = new Map();
  /** @type {number | null} The seat whose review is being fetched. */
  #reviewing = null;
  // What the values were fetched for, and what the header was drawn for, so that neither is done twice.
  #valuesKey = "";
  #navKey = "";
  #isRunning = false;
  #isBeforeDeal = true;
  /** @type {number | undefined} */
  #timer;
  #asked = 0;
  #save = oneAtATime(() => this.#download().catch(report));
  #playOn = oneAtATime(() => this.#askToPlayOn().catch(report));

  /**
   * `address` holds what a reload should come back to.
   * @param {URLSearchParams} address
   * @param {AbortSignal} signal
   */
  constructor(address, signal) {
    const tab = address.get("tab") ?? "thinking";
    this.signal = signal;
    this.look = {
      viewing: present(address.get("viewing")),
      number: Number(address.get("number") ?? 0),
      seat: Number(address.get("seat") ?? 0),
      open: address.has("open") ? address.get("open") === "true" : tab === "thinking",
    };
    this.tab = tab;
    this.askedFor = address.get("ask")?.split(",").map(Number);
    addEventListener("keydown", (event) => this.#onKey(event), { signal });
  }

  /**
   * @param {HTMLElement} main
   * @param {HTMLElement} nav
   */
  async open(main, nav) {
    const [lobby, frame] = await Promise.all([call("lobby", {}), call("frame", this.look)]);
    if (this.signal.aborted) return;
    [this.#agents, this.#nav] = [lobby.agents, nav];
    const players = frame.seats
      .map((seat) => this.#agents.indexOf(seat.player))
      .filter((agent) => frame.agents.includes(agent));
    const [first = frame.agents[0], second = null] = (
      this.askedFor ?? (frame.goes_on ? [...new Set(players)] : [])
    ).filter((agent) => frame.agents.includes(agent));
    this.#advisers = [first, second];
    /** @type {(sign: string, name: string, by: number) => HTMLElement} */
    const step = (sign, name, by) => button(sign, () => this.#step(by), { "aria-label": name });
    const controls = html(
      "div",
      { class: "controls" },
      step("‹", "Back", -1),
      this.#toggle,
      step("›", "Forward", 1),
      this.#slider,
      step("End", "To the end", END),
    );
    fill(main, html("div", { class: "room" }, html("div", { class: "stage" }, this.#felt.node, controls), this.#side));
    await this.#load();
  }

  get #frame() {
    return present(this.#latest);
  }

  #onSlide() {
    this.#goTo(this.#slider.valueAsNumber);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by || !this.#latest || event.altKey || isWithin(event, "dialog")) return;
    event.preventDefault(); // Or the control that was clicked last would take the key.
    this.#step(by);
  }

  /** @param {number} by */
  #step(by, isRunning = false) {
    if (!isRunning) this.#run(false);
    const { number, isBeforeDeal } = stepped(this.#place, this.#frame, by);
    this.#isBeforeDeal = isBeforeDeal;
    this.#change({ number });
  }

  get #place() {
    return { number: this.look.number, isBeforeDeal: this.#isBeforeDeal };
  }

  /** @param {number} number */
  #goTo(number) {
    this.#run(false);
    this.#isBeforeDeal = false;
    this.#change({ number: Math.max(0, number) });
  }

  /** @param {boolean} isRunning */
  #run(isRunning) {
    clearTimeout(this.#timer);
    this.#isRunning = isRunning;
    this.#toggle.textContent = isRunning ? "Pause" : "Play";
    if (isRunning) this.#step(isAtEnd(this.#place, this.#frame) ? -END : 1, true);
  }

  /** @param {Partial<Api.Look>} changes */
  #change(changes) {
    Object.assign(this.look, changes);
    return this.#load().catch(report);
  }

  /** The table comes first and the agents' thoughts after it. A later change leaves the rest of this one undone. */
  async #load() {
    const asked = ++this.#asked;
    const isLatest = () => asked === this.#asked && !this.signal.aborted;
    clearTimeout(this.#timer);
    do {
      const frame = await call("frame", this.look);
      if (!isLatest()) return;
      [this.#latest, this.#thoughts] = [frame, []];
      this.#draw();
    } while (this.#frame.goes_on && this.#frame.moves <= this.look.number);
    this.look.number = this.#frame.number;
    history.replaceState(
      null,
      "",
      hashOf({ ...this.look, tab: this.tab, ask: this.#advisers.filter((agent) => agent !== null).join() }),
    );

    if (this.tab === "review") this.#review(this.look.seat).catch(report);
    else {
      /**
       * @template {"thoughts" | "values"} Name
       * @param {Name} name
       */
      const ask = (name) =>
        Promise.all(this.#advisers.map((agent) => (agent === null ? null : call(name, { ...this.look, agent }))));
      const valuesKey = JSON.stringify([this.#advisers, this.look.seat, this.#frame.moves]);
      const [thoughts, values] = await Promise.all([
        this.#frame.next ? ask("thoughts") : [],
        valuesKey === this.#valuesKey ? this.#values : ask("values"),
      ]);
      if (!isLatest()) return;
      [this.#thoughts, this.#values, this.#valuesKey] = [thoughts, values, valuesKey];
      this.#draw();
    }
    if (isAtEnd(this.#place, this.#frame)) this.#run(false);
    else if (this.#isRunning) this.#timer = setTimeout(() => this.#run(true), STEP);
  }

  /** @param {number} seat */
  async #review(seat) {
    if (this.#reviewing === seat) return;
    this.#reviewing = seat;
    try {
      for (let isDone = false; !isDone && this.#reviewing === seat && this.tab === "review" && !this.signal.aborted; ) {
        const review = await call("review", { ...this.look, seat });
        this.#reviews.set(seat, review);
        isDone = review.decisions.length === review.in_all;
        if (!this.signal.aborted) this.#draw();
      }
    } finally {
      if (this.#reviewing === seat) this.#reviewing = null;
    }
  }

  #draw() {
    const { number, moves, told, next, seats, to_move: toMove, sheet, is_unfinished: isUnfinished } = this.#frame;
    const review = this.#reviews.get(this.look.seat);
    const judged = this.tab === "review" && review?.decisions.find((decision) => decision.number === number + 1);
    const coming =
      next &&
      `${seats[present(toMove)].name}'s choice: ${next.label}. ${judged ? verdict(judged, present(review).decimals) : ""}`;
    const dealEnd = this.#isBeforeDeal && this.#frame.deal_end;
    const ending = sheet.result ?? (number === moves && isUnfinished && "The record ends here, unfinished");
    const status = dealEnd ? "The deal is over." : ending ? sentence(ending) : coming || "";
    const tags = judged
      ? reviewTags(judged)
      : this.#thoughts.flatMap((each, place) => (each ? shareTags(each.moves, KINDS[place]) : []));
    // Of a move that ends a deal, its own line goes with the old table, and the last one with the new.
    const line = this.#frame.deal_end && !dealEnd ? told.at(-1) : told[0];
    this.#felt.draw(dealEnd || this.#frame, {
      bar: [
        line && html("p", { class: "told" }, withCards(sentence(line))),
        html("p", { role: "status" }, withCards(status)),
        whyWon(sheet),
      ],
      tags: dealEnd ? [] : tags,
    });
    Object.assign(this.#slider, { max: moves, value: number });
    const look = JSON.stringify([this.look.seat, this.look.open]);
    if (look !== this.#navKey) this.#drawNav();
    this.#navKey = look;

    /** @type {(name: string, label: string) => HTMLElement} */
    const tab = (name, label) =>
      button(label, () => this.#switchTo(name), { "aria-pressed": String(this.tab === name), "data-key": name });
    const scrolled = this.#side.querySelector(".grows")?.scrollTop ?? 0;
    const content =
      this.tab === "review" ? reviewPanel(review, this.#frame, (to) => this.#showDecision(to)) : this.#thinking();
    keepingFocus(this.#side, () =>
      fill(
        this.#side,
        html("p", { class: "aside title" }, this.#frame.title),
        html("div", { class: "tabs" }, tab("thinking", "Thinking"), tab("review", "Review")),
        this.#frame.is_unfinished &&
          button("This game is unfinished: play on", this.#playOn, { "data-key": "play on" }),
        html("section", { class: "grows" }, content),
      ),
    );
    this.#side.querySelector(".grows")?.scrollTo(0, scrolled);
  }

  /** @param {number} number */
  #showDecision(number) {
    this.#goTo(number);
    this.#felt.node.scrollIntoView({ block: "nearest", behavior: "smooth" });
  }

  /** @param {string} tab */
  #switchTo(tab) {
    this.tab = tab;
    this.#change({ open: tab === "thinking" });
  }

  #drawNav() {
    const nav = present(this.#nav);
    /** @type {[number, string][]} */
    const seats = this.#frame.seats.map(({ name }, seat) => [seat, name]);
    const open = input({ type: "checkbox", checked: this.look.open, "data-key": "open" }, ({ checked }) =>
      this.#change({ open: checked }),
    );
    keepingFocus(nav, () =>
      fill(
        nav,
        labelled(
          "Seat",
          select(seats, this.look.seat, (seat) => this.#change({ seat }), { "data-key": "seat" }),
        ),
        html("label", { class: "check" }, open, "Open hands"),
        button("Rules", () => showRules(this.#frame.rules)),
        button("Save", this.#save, { title: "Save the whole game's record" }),
        toSide("More", this.#side),
      ),
    );
  }

  /** A game between agents is first played to its end. */
  async #download() {
    const { viewing } = this.look;
    for (let frame = this.#frame; frame.goes_on && !this.signal.aborted; ) {
      frame = await call("frame", { viewing, number: END });
      tell(frame.goes_on && `The agents are playing the game out: move ${frame.moves}.`, "busy");
    }
    if (this.signal.aborted) return;
    const { name, text } = await call("record", { viewing });
    html("a", { href: URL.createObjectURL(new Blob([text])), download: name }).click();
    await this.#load();
  }

  async #askToPlayOn() {
    const { lacking } = this.#frame;
    let isWanted = !lacking.length;
    if (lacking.length) {
      const why = `This server does not offer ${lacking.join(" or ")}. To meet the same players, start it with --agent.`;
      await dialog("Play on with the champion instead?", why, [["Cancel"], ["Play on", () => (isWanted = true)]]);
    }
    const asked = { viewing: this.look.viewing, with_the_champion: true };
    if (isWanted) location.hash = hashOf({ ...(await call("play_on", asked)) });
  }

  /** @param {number} deal */
  async #recount(deal) {
    const recount = await call("viewed_recount", { viewing: this.look.viewing, seat: this.look.seat, deal });
    await dialog(`Deal ${deal}`, recounted(recount), undefined, "beside");
  }

  #thinking() {
    const { agents, seats, seat, moves, number, next, sheet } = this.#frame;
    /** @type {[number | null, string][]} */
    const choices = agents.map((agent) => [agent, shortName(this.#agents[agent])]);
    const advisers = this.#advisers.map((agent, place) => {
      /** @param {number | null} chosen */
      const choose = (chosen) => {
        this.#advisers[place] = chosen;
        this.#change({});
      };
      const thoughts = this.#thoughts[place];
      return html(
        "div",
        { class: "adviser" },
        labelled(
          place ? "Compare with" : "Ask",
          select(place ? [[null, "nobody"], ...choices] : choices, agent, choose, { "data-key": KINDS[place] }),
        ),
        agent !== null &&
          (thoughts
            ? shares(thoughts.moves, KINDS[place])
            : html("p", { class: ["shares", next && "thinking"] }, next ? "Thinking" : "No move is in view.")),
      );
    });
    const named = this.#values.flatMap((line, place) => {
      const agent = this.#advisers[place];
      return line && agent !== null ? [{ ...line, kind: KINDS[place], name: shortName(this.#agents[agent]) }] : [];
    });
    const lines = named.filter((line) => line.unit && line.values.length);
    return [
      advisers,
      html("h2", {}, `What ${seats[seat].name} may expect`),
      lines.length > 0 && chart(lines, moves, number, (to) => this.#goTo(to)),
      named.map(({ name, unit, why_none: why, values }) => {
        if (!unit) return html("p", { class: "aside" }, `${name} gives no value. ${why}`);
        return !values.length && html("p", { class: "aside" }, `${name} gives one from the seat's first decision on.`);
      }),
      html("h2", {}, "Score"),
      scoreSheet(sheet, (deal) => this.#recount(deal).catch(report)),
    ];
  }
}
