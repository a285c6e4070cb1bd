// The house rules that a person has chosen for one game. It touches no DOM.

/** @typedef {Record<string, Api.Option["default"]>} Options */
/** @typedef {{ players?: (string | null)[], isMatch?: boolean, options?: Options, target?: number }} Remembered */

export class Choices {
  /**
   * @param {Pick<Api.ListedVariant, "options" | "named_rules">} variant
   * @param {Remembered} remembered
   */
  constructor(variant, { isMatch = false, options = {}, target }) {
    this.variant = variant;
    this.isMatch = isMatch;
    this.options = options;
    /** One that the person has typed. It outlasts a change to another named set. */
    this.target = target;
  }

  get namedSets() {
    return Object.entries({ Standard: {}, ...this.variant.named_rules });
  }

  get applying() {
    return this.variant.options.filter(({ name }) => name !== "target" || this.isMatch);
  }

  /** @param {string} name */
  given(name) {
    return name === "target" && this.target !== undefined ? this.target : this.options[name];
  }

  /**
   * @param {string} name
   * @param {Options[string]} value
   */
  set(name, value) {
    if (name === "target") this.target = Number(value);
    else this.options[name] = value;
  }

  /** @param {Options} set */
  adopt(set) {
    this.isMatch ||= "target" in set;
    this.options = { ...set };
  }

  /**
   * Whether the rules are those of the set, whatever the target.
   * @param {Options} set
   */
  follows(set) {
    return this.variant.options.every(
      ({ name, default: usual }) =>
        name === "target" || asText(this.options[name] ?? usual) === asText(set[name] ?? usual),
    );
  }

  /** The options for the server. */
  get asked() {
    const given = this.applying.map(({ name }) => [name, this.given(name)]).filter(([, value]) => value !== undefined);
    return { ...Object.fromEntries(given), match: this.isMatch };
  }
}

/**
 * A value as its field shows it.
 * @param {Options[string] | undefined} value
 */
export function asText(value) {
  if (Array.isArray(value)) return value.join(" ");
  if (!value || typeof value !== "object") return String(value ?? "").trim();
  return Object.entries(value)
    .map(([name, points]) => `${name}=${points}`)
    .join(", ");
}
