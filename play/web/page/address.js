// The part of the address after #, which says which page is shown.

/** @param {Record<string, string | number | boolean>} fields */
export const hashOf = (fields) =>
  `#${new URLSearchParams(Object.entries(fields).map(([name, value]) => [name, String(value)]))}`;
