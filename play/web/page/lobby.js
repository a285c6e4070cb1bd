// The first page: choosing a game, its rules and its players. The choices are remembered for each game.

import { hashOf } from "./address.js";
import { drawing } from "./cards.js";
import { asText, Choices } from "./choices.js";
import { button, fill, find, html, input, keepingFocus, labelled, oneAtATime, select, shortName } from "./dom.js";
import { lesson } from "./lesson.js";
import { present } from "./present.js";
import { call, causeOf, report, sentence } from "./server.js";
import { shelf } from "./shelf.js";

/** @import { Content } from "./dom.js" */
/** @import { Remembered } from "./choices.js" */

export class Lobby {
  #form = html("form", { class: "setup", novalidate: true, onsubmit: (event) => this.#begin(event) });
  #fault = html("p", { class: "refusal", role: "alert", hidden: true });
  #rules = html("div");
  #howToPlay = html("details", {}, html("summary", {}, "How to play"), this.#rules);
  /** @type {Api.Lobby | undefined} */
  #answer;
  /** @type {Api.ListedVariant | undefined} */
  #chosen;
  #choices = new Choices({ options: [], named_rules: {} }, {});
  /** @type {(number | null)[]} Each seat's agent, or null for the person. */
  #players = [];
  #dealOnce = oneAtATime(() => this.#deal());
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
        shelf(),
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
    /** @type {Remembered} */
    const remembered = JSON.parse(localStorage[variant.name] ?? "{}");
    const { players = [] } = remembered;
    this.#players = variant.seats.map((_, seat) => {
      const agent = variant.agents.find((each) => this.#lobby.agents[each] === players[seat]);
      return agent ?? (seat ? variant.agents[0] : null);
    });
    this.#choices = new Choices(variant, remembered);
    this.#draw();
  }

  /** After any change: remember it, light the set that is in force, and show the rules. */
  #update() {
    const { isMatch, options, target, namedSets } = this.#choices;
    const players = this.#players.map((agent) => (agent === null ? null : this.#lobby.agents[agent]));
    localStorage[this.#variant.name] = JSON.stringify({ players, isMatch, options, target });
    const followed = namedSets.find(([, set]) => this.#choices.follows(set))?.[0];
    for (const [name] of namedSets)
      find(this.#form, `[data-key="rules/${name}"]`)?.setAttribute("aria-pressed", String(name === followed));
    fill(present(find(this.#form, "summary")), followed ? "House rules" : "House rules: some are changed");
    this.#showRules();
  }

  #asked() {
    return { variant: this.#variant.name, options: this.#choices.asked };
  }

  /** A fault stands outside the house rules, which may be folded away. Returns whether there is none. */
  async #showRules() {
    const asked = this.#asked();
    const { rules = [], fault = "" } = await call("rules", asked).then(
      ({ rules }) => ({ rules, fault: undefined }),
      (cause) => ({ rules: undefined, fault: causeOf(cause) }),
    );
    if (JSON.stringify(asked) === JSON.stringify(this.#asked())) {
      fill(this.#rules, lesson(rules));
      fill(this.#fault, fault).hidden = !fault;
    }
    return !fault;
  }

  /** @param {SubmitEvent} event */
  #begin(event) {
    event.preventDefault();
    this.#dealOnce();
  }

  async #deal() {
    if (!(await this.#showRules())) {
      present(find(this.#form, "details")).toggleAttribute("open", true);
      return this.#fault.scrollIntoView({ block: "nearest" });
    }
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
      chip(label, this.#choices.isMatch === isMatch, () => {
        this.#choices.isMatch = isMatch;
        this.#draw();
      });
    const named = this.#choices.namedSets.map(([name, set]) => {
      const adopt = () => {
        this.#choices.adopt(set);
        this.#draw();
      };
      return chip(sentence(name.replaceAll("-", " ")).slice(0, -1), false, adopt, `rules/${name}`);
    });
    const house = html(
      "details",
      { open: this.#showsRules, ontoggle: () => (this.#showsRules = house.open) },
      html("summary"),
      html(
        "div",
        { class: "options" },
        this.#choices.applying.map((option) => labelled(option.label, this.#control(option))),
      ),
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
        this.#variant.scale && html("p", { class: "aside" }, this.#variant.scale),
        house,
        this.#fault,
        html("button", { type: "submit", class: "primary" }, this.#players[0] === null ? "Deal" : "Watch them play"),
        this.#howToPlay,
      ),
    );
    this.#update();
  }

  /**
   * @param {string} name
   * @param {number} seat
   */
  #player(name, seat) {
    /** @type {[number | null, string][]} */
    const agents = this.#variant.agents.map((agent) => [agent, shortName(this.#lobby.agents[agent])]);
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
  #control({ name, type, choices, minimum, maximum, multipleOf, default: usual }) {
    const value = this.#choices.given(name) ?? usual;
    /** @param {Api.Option["default"]} chosen */
    const set = (chosen) => {
      this.#choices.set(name, chosen);
      this.#update();
    };
    if (choices) return select(choices, value, set, { name });
    if (type === "boolean")
      return input({ name, type: "checkbox", checked: Boolean(value) }, (node) => set(node.checked));
    if (type === "object" || type === "array") return input({ name, value: asText(value) }, (node) => set(node.value));
    const limits = { min: minimum, max: maximum, step: multipleOf, required: true };
    return input({ name, type: "number", value: value?.toString(), ...limits }, (node) => set(node.valueAsNumber));
  }
}
