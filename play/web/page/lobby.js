// The first page: choosing a game, its rules and its players; saved games; and opening a record.

import { hashOf } from "./address.js";
import { drawing } from "./cards.js";
import { button, fill, find, html, input, keepingFocus, labelled, select } from "./dom.js";
import { present } from "./present.js";
import { call, causeOf, report, sentence, tell } from "./server.js";
import { paragraphsOf } from "./sheets.js";

/** @import { Content } from "./dom.js" */
/** @typedef {Record<string, Api.Option["default"]>} Options */

const MOST_MEGABYTES = 10;

export class Lobby {
  #form = html("form", { class: "setup", onsubmit: (event) => this.#begin(event) });
  #rules = html("div", { class: "rules" });
  /** @type {Api.Lobby | undefined} */
  #answer;
  /** @type {Api.ListedVariant | undefined} */
  #chosen;
  /** @type {Options} */
  #options = {};
  /** @type {(number | null)[]} Each seat's agent, or null for the person. */
  #players = [];
  #isMatch = false;
  #showsRules = false;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.signal = signal;
  }

  /**
   * @param {HTMLElement} main
   * @param {HTMLElement} nav
   */
  async open(main, nav) {
    this.#answer = await call("lobby", {});
    if (this.signal.aborted) return;
    const fan = ["AS", "TH", "KC", "QS", "JD", "JK"].map((card) => html("span", { class: "card" }, drawing(card)));
    fill(nav);
    fill(
      main,
      html(
        "div",
        { class: "lobby" },
        html(
          "div",
          { class: "welcome" },
          html("div", { class: "fan" }, fan),
          html("h1", {}, "Take a seat"),
          html("p", {}, "Play a bot, watch it think, or review a game."),
        ),
        this.#form,
        html("div", { class: "shelf" }, this.#savedGames(), this.#upload()),
      ),
    );
    this.#choose(this.#lobby.variants.find(({ name }) => name === localStorage.variant) ?? this.#lobby.variants[0]);
  }

  get #lobby() {
    return present(this.#answer);
  }

  get #variant() {
    return present(this.#chosen);
  }

  /** @param {Api.ListedVariant} variant */
  #choose(variant) {
    localStorage.variant = variant.name;
    this.#chosen = variant;
    this.#players = variant.seats.map((_, seat) => (seat ? variant.agents[0] : null));
    this.#setOptions({});
  }

  /** @param {Options} options */
  #setOptions(options) {
    this.#options = options;
    this.#draw();
    this.#showRules();
  }

  #asked() {
    return { variant: this.#variant.name, options: { ...this.#options, match: this.#isMatch } };
  }

  async #showRules() {
    const asked = this.#asked();
    const shown = await call("rules", asked).then(
      ({ rules }) => paragraphsOf(rules),
      (fault) => html("p", { class: "refusal" }, causeOf(fault)),
    );
    if (JSON.stringify(asked) === JSON.stringify(this.#asked())) fill(this.#rules, shown);
  }

  /** @param {SubmitEvent} event */
  async #begin(event) {
    event.preventDefault();
    const start = present(find(this.#form, "[type=submit]"));
    start.toggleAttribute("disabled", true);
    const agents = this.#players.filter((agent) => agent !== null);
    const begun = await call(this.#players[0] === null ? "begin" : "watch", { ...this.#asked(), agents }).catch(report);
    start.toggleAttribute("disabled", false);
    if (begun && !this.signal.aborted) location.hash = hashOf({ ...begun });
  }

  #draw() {
    /** @type {(label: string, isOn: boolean, onclick: () => void, key?: string) => HTMLElement} */
    const chip = (label, isOn, onclick, key = label) =>
      button(label, onclick, { "aria-pressed": String(isOn), "data-key": key });
    /** @type {(label: string, ...chips: Content[]) => HTMLElement} */
    const row = (label, ...chips) =>
      html("div", { class: "row" }, html("b", {}, label), html("div", { class: "chips" }, chips));
    const games = [...Map.groupBy(this.#lobby.variants, ({ title }) => title)].map(([title, variants]) =>
      row(
        title,
        variants.map((each) => chip(each.seating, each === this.#variant, () => this.#choose(each), each.name)),
      ),
    );
    /** @type {(label: string, isMatch: boolean) => HTMLElement} */
    const length = (label, isMatch) =>
      chip(label, this.#isMatch === isMatch, () => {
        this.#isMatch = isMatch;
        this.#draw();
      });
    const named = Object.entries({ Standard: {}, ...this.#variant.named_rules }).map(([name, options]) =>
      chip(
        sentence(name.replaceAll("-", " ")).slice(0, -1),
        JSON.stringify(options) === JSON.stringify(this.#options),
        () => this.#setOptions({ ...options }),
      ),
    );
    const house = html(
      "details",
      { open: this.#showsRules, ontoggle: () => (this.#showsRules = house.open) },
      html("summary", {}, "House rules"),
      html(
        "div",
        { class: "options" },
        this.#variant.options.map((option) => labelled(option.label, this.#control(option))),
      ),
      this.#rules,
    );
    keepingFocus(this.#form, () =>
      fill(
        this.#form,
        games,
        html("hr"),
        row(
          "Players",
          this.#variant.seats.map((name, seat) => this.#player(name, seat)),
        ),
        row("Length", length("One deal", false), length("A match", true)),
        named.length > 1 && row("Rules", named),
        house,
        html("button", { type: "submit", class: "primary" }, this.#players[0] === null ? "Deal" : "Watch them play"),
      ),
    );
  }

  /**
   * @param {string} name
   * @param {number} seat
   */
  #player(name, seat) {
    /** @type {[number | null, string][]} */
    const agents = this.#variant.agents.map((agent) => [agent, this.#lobby.agents[agent]]);
    /** @param {number | null} agent */
    const seatIt = (agent) => {
      this.#players[seat] = agent;
      this.#draw();
    };
    const label = name + (seat && seat % this.#variant.sides === 0 ? ", partner" : "");
    return labelled(
      label,
      select(seat ? agents : [[null, "you"], ...agents], this.#players[seat], seatIt, { "data-key": name }),
    );
  }

  /** @param {Api.Option} option */
  #control({ name, type, enum: choices, minimum, maximum, multipleOf, default: usual }) {
    const value = this.#options[name] ?? usual;
    /** @param {Options[string]} chosen */
    const set = (chosen) => {
      this.#options[name] = chosen;
      this.#showRules();
    };
    if (choices)
      return select(
        choices.map((each) => [each, each.replaceAll("_", " ")]),
        value,
        set,
        { name },
      );
    if (type === "boolean")
      return input({ name, type: "checkbox", checked: Boolean(value) }, (node) => set(node.checked));
    if (type === "object") return input({ name, value: this.#options[name]?.toString() }, (node) => set(node.value));
    const limits = { min: minimum, max: maximum, step: multipleOf, required: true };
    return input({ name, type: "number", value: value?.toString(), ...limits }, (node) => set(node.valueAsNumber));
  }

  #savedGames() {
    const games = this.#lobby.games.map(({ id, file, variant, against, time }) => {
      const { title, seating } = present(this.#lobby.variants.find(({ name }) => name === variant));
      const when = new Date(1000 * time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
      const facts = [[...new Set(against)].join(", "), when, file].filter(Boolean).join(" · ");
      return html(
        "li",
        {},
        html("a", { href: `#game=${id}` }, html("b", {}, `${title}, ${seating}`), html("small", {}, facts)),
      );
    });
    const none = html("p", { class: "aside" }, "Each game is saved after every move, and will be listed here.");
    return html(
      "section",
      {},
      html("h2", {}, "Saved games"),
      games.length ? html("ul", { class: "saved" }, games) : none,
    );
  }

  #upload() {
    /** @param {HTMLInputElement} node */
    const onchange = async (node) => {
      const file = node.files?.[0];
      if (!file) return;
      const isTooLarge = file.size > MOST_MEGABYTES * 10 ** 6;
      if (isTooLarge) tell(`That file is refused: it is larger than ${MOST_MEGABYTES} MB.`);
      const found = !isTooLarge && (await call("upload", file).catch(report));
      node.value = "";
      if (found) location.hash = hashOf({ ...found, tab: "review" });
    };
    return html(
      "section",
      {},
      html("h2", {}, "Review a record"),
      input({ type: "file", accept: ".json", "aria-label": "A record" }, onchange),
    );
  }
}
