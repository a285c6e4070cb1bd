// Agents' values along a game.

import { html, signed, svg } from "./dom.js";

const [WIDTH, HEIGHT, LEFT, MARGIN] = [290, 120, 36, 10];

/**
 * @param {(Api.Values & { kind: string, name: string })[]} lines
 * @param {number} moves
 * @param {number} now
 * @param {(number: number) => void} goTo
 */
export function chart(lines, moves, now, goTo) {
  const { unit } = lines[0];
  const figures = lines.flatMap((line) => line.values.map(([, figure]) => figure));
  const [low, level, high] =
    unit === "points" ? [Math.min(-10, ...figures), 0, Math.max(10, ...figures)] : [0, 50, 100];
  /** @param {number} number */
  const x = (number) => LEFT + ((WIDTH - LEFT - MARGIN) * number) / Math.max(1, moves);
  /** @param {number} figure */
  const y = (figure) => MARGIN + ((HEIGHT - 2 * MARGIN) * (high - figure)) / (high - low);
  /** @param {number} figure */
  const written = (figure) => (unit === "points" ? signed(Math.round(figure)) : Math.round(figure));
  const ticks = [level, ...[low, high].filter((figure) => Math.abs(y(figure) - y(level)) > 12)];
  /** @param {PointerEvent} event */
  const onclick = ({ clientX }) => {
    const box = plot.getBoundingClientRect();
    goTo(Math.round((moves * (((clientX - box.x) * WIDTH) / box.width - LEFT)) / (WIDTH - LEFT - MARGIN)));
  };
  const latest = lines.map(({ kind, name, values }) => {
    const [number, figure] = values.findLast(([each]) => each <= now) ?? [];
    const when = number === now ? "" : `, before move ${(number ?? 0) + 1}`;
    const text = figure === undefined ? "no value yet" : `${written(figure)} ${unit}${when}`;
    return html("span", {}, html("span", { class: ["tag", kind] }, name), ` ${text}`);
  });
  const plot = svg(
    "svg",
    {
      class: "chart",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": "The value along the game",
      onclick,
    },
    ticks.map((figure) => svg("text", { x: LEFT - 5, y: y(figure) + 4 }, String(written(figure)))),
    svg("path", { class: "level", d: `M${LEFT} ${y(level)}H${WIDTH - MARGIN}` }),
    svg("path", { class: "now", d: `M${x(now)} 0V${HEIGHT}` }),
    lines.map(({ kind, values }) =>
      svg("polyline", {
        class: kind,
        points: values.map(([number, figure]) => `${x(number)},${y(figure)}`).join(" "),
      }),
    ),
  );
  return [plot, html("p", { class: "legend" }, latest)];
}
