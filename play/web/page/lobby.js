// The first page: choosing a game, its rules and its players; saved games; and opening a record.

import { drawing } from "./cards.js";
import { button, fill, html, keepingFocus, labelled, select } from "./dom.js";
import { call, report, sentence, tell } from "./server.js";
import { paragraphsOf } from "./sheets.js";

const MOST_MEGABYTES = 10;

export class Lobby {
  #form = html("form", { class: "setup", onsubmit: (event) => (event.preventDefault(), this.#begin()) });
  #rules = html("div", { class: "rules" });
  #lobby;
  #variant;
  #options = {};
  #players = [];
  #isMatch = false;
  #showsRules = false;

  constructor(signal) {
    this.signal = signal;
  }

  async open(main, nav) {
    this.#lobby = await call("lobby");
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

  #choose(variant) {
    localStorage.variant = variant.name;
    this.#variant = variant;
    this.#players = variant.seats.map((_, seat) => (seat ? variant.agents[0] : null));
    this.#setOptions({});
  }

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
      (fault) => html("p", { class: "refusal" }, sentence(fault.message)),
    );
    if (JSON.stringify(asked) === JSON.stringify(this.#asked())) fill(this.#rules, shown);
  }

  async #begin() {
    const start = this.#form.querySelector("[type=submit]");
    start.disabled = true;
    const agents = this.#players.filter((agent) => agent !== null);
    const begun = await call(this.#players[0] === null ? "begin" : "watch", { ...this.#asked(), agents }).catch(report);
    start.disabled = false;
    if (begun && !this.signal.aborted) location.hash = new URLSearchParams(begun);
  }

  #draw() {
    const chip = (label, isOn, onclick, key = label) =>
      button(label, onclick, { "aria-pressed": String(isOn), "data-key": key });
    const row = (label, ...chips) =>
      html("div", { class: "row" }, html("b", {}, label), html("div", { class: "chips" }, chips));
    const games = [...Map.groupBy(this.#lobby.variants, ({ title }) => title)].map(([title, variants]) =>
      row(
        title,
        variants.map((each) => chip(each.seating, each === this.#variant, () => this.#choose(each), each.name)),
      ),
    );
    const length = (label, isMatch) =>
      chip(label, this.#isMatch === isMatch, () => ((this.#isMatch = isMatch), this.#draw()));
    const named = [["Standard", {}], ...Object.entries(this.#variant.named_rules)].map(([name, options]) =>
      chip(sentence(name).slice(0, -1), JSON.stringify(options) === JSON.stringify(this.#options), () =>
        this.#setOptions({ ...options }),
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

  #player(name, seat) {
    const agents = this.#variant.agents.map((agent) => [agent, this.#lobby.agents[agent]]);
    const seatIt = (agent) => ((this.#players[seat] = agent), this.#draw());
    const label = name + (seat && seat % this.#variant.sides === 0 ? ", partner" : "");
    return labelled(
      label,
      select(seat ? agents : [[null, "you"], ...agents], this.#players[seat], seatIt, { "data-key": name }),
    );
  }

  #control({ name, type, enum: choices, minimum, maximum, multipleOf, default: usual }) {
    const value = this.#options[name] ?? usual;
    const set = (chosen) => ((this.#options[name] = chosen), this.#showRules());
    if (choices)
      return select(
        choices.map((each) => [each, each.replaceAll("_", " ")]),
        value,
        set,
        { name },
      );
    if (type === "boolean")
      return html("input", { name, type: "checkbox", checked: value, onchange: ({ target }) => set(target.checked) });
    if (type === "object")
      return html("input", { name, value: this.#options[name], onchange: ({ target }) => set(target.value) });
    const limits = { min: minimum, max: maximum, step: multipleOf, required: true };
    return html("input", {
      name,
      type: "number",
      value,
      ...limits,
      onchange: ({ target }) => set(target.valueAsNumber),
    });
  }

  #savedGames() {
    const games = this.#lobby.games.map(({ id, file, variant, against, time }) => {
      const { title, seating } = this.#lobby.variants.find(({ name }) => name === variant);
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
    const onchange = async ({ target }) => {
      const [file] = target.files;
      if (!file) return;
      const isTooLarge = file.size > MOST_MEGABYTES * 10 ** 6;
      if (isTooLarge) tell(`That file is refused: it is larger than ${MOST_MEGABYTES} MB.`);
      const found = !isTooLarge && (await call("upload", file).catch(report));
      target.value = "";
      if (found) location.hash = new URLSearchParams({ ...found, tab: "review" });
    };
    return html(
      "section",
      {},
      html("h2", {}, "Review a record"),
      html("input", { type: "file", accept: ".json", "aria-label": "A record", onchange }),
    );
  }
}
