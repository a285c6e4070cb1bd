// Making elements. A string always becomes text, and never markup.

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (name === "class") node.setAttribute(name, [value].flat().filter(Boolean).join(" "));
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

export const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (label, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, label);

/** `choices` are pairs of a value and its label. */
export function select(choices, chosen, onchange, attributes = {}) {
  const options = choices.map(([value, label]) => html("option", { selected: value === chosen }, String(label)));
  return html(
    "select",
    { onchange: ({ target }) => onchange(choices[target.selectedIndex][0]), ...attributes },
    options,
  );
}

export const labelled = (label, control) => html("label", { class: "field" }, html("span", {}, label), control);

/** Redraw a part of the page, and leave the focus on the element of the same `data-key`, or else on `fallback`. */
export function keepingFocus(root, redraw, fallback) {
  const key = root.contains(document.activeElement) ? document.activeElement.dataset.key : null;
  redraw();
  const same = key && root.querySelector(`[data-key="${CSS.escape(key)}"]`);
  (same || (fallback ? root.querySelector(fallback) : null))?.focus({ preventScroll: true });
}

/** Resolves once it is closed. `actions` are pairs of a label and a function, which may be left out. */
export function dialog(title, content, actions = [["Close"]]) {
  const buttons = actions.map(([label, act], index) =>
    button(label, () => (node.close(), act?.()), { class: !index && "primary", autofocus: !index }),
  );
  const node = html(
    "dialog",
    { "aria-label": title },
    html("h2", {}, title),
    html("div", {}, content),
    html("footer", {}, buttons),
  );
  document.body.append(node);
  node.showModal();
  return new Promise((resolve) => node.addEventListener("close", () => resolve(node.remove())));
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export const signed = (number) => `${Math.round(number) > 0 ? "+" : ""}${Math.round(number)}`.replace("-", "−");
