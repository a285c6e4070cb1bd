// Making elements. A string always becomes text, and never markup.

import { present } from "./present.js";

/** @typedef {Node | string | number | false | null | undefined | Content[]} Content */
/** @typedef {string | false | null | undefined} ClassName */
/** @typedef {(event: PointerEvent) => void} OnClick */
/**
 * A function is a listener, a name that starts with `--` is a CSS variable, and an array lists classes.
 * @typedef {{
 *   onclick?: OnClick,
 *   onkeydown?: (event: KeyboardEvent) => void,
 *   onsubmit?: (event: SubmitEvent) => void,
 *   [name: string]: string | number | boolean | null | undefined | ClassName[] | ((event: never) => void),
 * }} Attributes
 */
/** @typedef {[label: Content, act?: () => void]} Action */

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} node
 * @param {Attributes} attributes
 * @param {Content} children
 */
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (name.startsWith("--")) node.style.setProperty(name, String(value));
    else if (name === "class") node.setAttribute(name, [value].flat().filter(Boolean).join(" "));
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : String(value));
  }
  return fill(node, children);
}

/**
 * Nested arrays are flattened, and every falsy value except 0 is left out.
 * @param {Content} content
 * @returns {(Node | string)[]}
 */
function flattened(content) {
  if (Array.isArray(content)) return content.flatMap(flattened);
  if (typeof content === "number") return [String(content)];
  return content ? [content] : [];
}

/**
 * @template {Element} E
 * @param {E} node
 * @param {Content[]} children
 */
export function fill(node, ...children) {
  node.replaceChildren(...flattened(children));
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Content[]} children
 */
export const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

/** @type {(tag: keyof SVGElementTagNameMap, attributes?: Attributes, ...children: Content[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(label: Content, onclick?: OnClick, attributes?: Attributes) => HTMLButtonElement} */
export const button = (label, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, label);

/**
 * @template T
 * @param {[value: T, label: string][]} choices
 * @param {unknown} chosen
 * @param {(value: T) => void} onchange
 * @param {Attributes} attributes
 */
export function select(choices, chosen, onchange, attributes = {}) {
  const options = choices.map(([value, label]) => html("option", { selected: value === chosen }, label));
  const node = html("select", attributes, options);
  node.addEventListener("change", () => onchange(choices[node.selectedIndex][0]));
  return node;
}

/** @type {(attributes: Attributes, onchange: (node: HTMLInputElement) => void) => HTMLInputElement} */
export function input(attributes, onchange) {
  const node = html("input", attributes);
  node.addEventListener("change", () => onchange(node));
  return node;
}

/** @type {(label: string, control: HTMLElement) => HTMLLabelElement} */
export const labelled = (label, control) => html("label", { class: "field" }, html("span", {}, label), control);

/** @type {(root: ParentNode, selector: string) => HTMLElement | null} */
export const find = (root, selector) => root.querySelector(selector);

/** @type {(event: Event, selector: string) => boolean} */
export const isWithin = ({ target }, selector) => target instanceof Element && target.closest(selector) !== null;

/**
 * Redraw a part of the page, and leave the focus on the element of the same `data-key`, if there is one.
 * @param {HTMLElement} root
 * @param {() => void} redraw
 */
export function keepingFocus(root, redraw) {
  const key = root.contains(document.activeElement) && present(document.activeElement).getAttribute("data-key");
  redraw();
  if (key) find(root, `[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

/**
 * Resolves once it is closed. Each action is a button that closes it, and the first has the focus.
 * @param {string} title
 * @param {Content} content
 * @param {Action[]} actions
 * @param {"beside"} [place] Beside the table, where there is room, it leaves the cards in view.
 * @returns {Promise<void>}
 */
export function dialog(title, content, actions = [["Close"]], place = undefined) {
  const buttons = actions.map(([label, act], index) => {
    const choose = () => {
      node.close();
      act?.();
    };
    return button(label, choose, { class: !index && "primary", autofocus: !index });
  });
  const node = html(
    "dialog",
    { "aria-label": title, class: place },
    html("h2", {}, title),
    html("div", {}, content),
    html("footer", {}, buttons),
  );
  document.body.append(node);
  node.showModal();
  return new Promise((resolve) => node.addEventListener("close", () => resolve(node.remove())));
}

/** @type {(milliseconds: number) => Promise<void>} */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * A task that is not begun again while it is still running, as it would be by a second press.
 * @param {() => Promise<unknown>} task
 */
export function oneAtATime(task) {
  let isRunning = false;
  return async () => {
    if (isRunning) return;
    isRunning = true;
    await task().finally(() => (isRunning = false));
  };
}

/**
 * To a tenth, since points on the club's scale may have one.
 * @param {number} number
 */
export const signed = (number) => `${number >= 0.05 ? "+" : ""}${Math.round(10 * number) / 10}`.replace("-", "−");

const LONGEST_NAME = 22;

/**
 * An agent's name as a player would say it. The end of a long one is kept, since that tells two runs apart.
 * @param {string} name
 */
export function shortName(name) {
  const spoken = name
    .replace(/^search,base='champion,bidding=(\w+)'$/, "$1 search")
    .replace(/^champion,bidding=(\w+)/, "$1 champion")
    .replace(/,level=(\d)$/, ", level $1")
    .replace(/[\\/]bot\.safetensors$/, "");
  return spoken.length > LONGEST_NAME ? `…${spoken.slice(1 - LONGEST_NAME)}` : spoken;
}
