// Telling the type checker that a value is there, in a way that is also checked when the page runs.

/**
 * Returns the value, and throws if it is null or undefined.
 * @template T
 * @param {T | null | undefined} value
 * @returns {T}
 */
export function present(value) {
  if (value === null || value === undefined) throw new TypeError("the page is missing a value that it needs");
  return value;
}
