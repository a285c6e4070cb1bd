// The rules in force, as short steps with cards.

import { shown, withCards } from "./cards.js";
import { dialog, html } from "./dom.js";

/** @param {string} name */
function card(name) {
  const { label, content } = shown(name);
  return html("span", { class: "card", role: "img", "aria-label": label }, content);
}

/** @param {Api.Spread} example */
const figure = ({ cards, label }) =>
  html("figure", {}, html("div", { class: "fan" }, cards.map(card)), label && html("figcaption", {}, label));

/** @param {Api.Step[]} steps */
export const lesson = (steps) =>
  html(
    "ol",
    { class: "lesson" },
    steps.map(({ title, text, examples }) =>
      html(
        "li",
        {},
        html("h3", {}, title),
        html("p", {}, withCards(text)),
        examples.length > 0 && html("div", { class: "examples" }, examples.map(figure)),
      ),
    ),
  );

/** @param {Api.Step[]} steps */
export const showRules = (steps) => dialog("The rules in force", lesson(steps));
