// Agents' values along a game.

import { html, signed, svg } from "./dom.js";

const [WIDTH, HEIGHT, LEFT, MARGIN] = [290, 120, 36, 10];

/** Each of `lines` has a `kind`, a `unit`, and `values`: pairs of a move's number and a figure. */
export function chart(lines, moves, now, goTo) {
  const { unit } = lines[0];
  const figures = lines.flatMap((line) => line.values.map(([, figure]) => figure));
  const [low, level, high] =
    unit === "points" ? [Math.min(-10, ...figures), 0, Math.max(10, ...figures)] : [0, 50, 100];
  const x = (number) => LEFT + ((WIDTH - LEFT - MARGIN) * number) / Math.max(1, moves);
  const y = (figure) => MARGIN + ((HEIGHT - 2 * MARGIN) * (high - figure)) / (high - low);
  const written = (figure) => (unit === "points" ? signed(figure) : Math.round(figure));
  const ticks = [level, ...[low, high].filter((figure) => Math.abs(y(figure) - y(level)) > 12)];
  const onclick = ({ currentTarget, clientX }) => {
    const box = currentTarget.getBoundingClientRect();
    goTo(Math.round((moves * (((clientX - box.x) * WIDTH) / box.width - LEFT)) / (WIDTH - LEFT - MARGIN)));
  };
  const latest = lines.map(({ kind, values }) => {
    const last = values.findLast(([number]) => number <= now);
    return last && html("span", { class: ["tag", kind] }, `${written(last[1])} ${unit}`);
  });
  return [
    svg(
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
    ),
    html("p", { class: "legend" }, latest),
  ];
}
