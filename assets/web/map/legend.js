// The key to what is on a map, and the card that shows a hovered picture large.

import { html, svg } from "../dom.js";
import { MARKS, ROLES, badge } from "./glyphs.js";

const entry = (drawing, text) =>
  html("span", {}, svg("svg", { viewBox: "-9 -9 18 18", "aria-hidden": "true" }, drawing), text);

export function legendEntries({ dots, panels }) {
  const frames = panels.flatMap((panel) => panel.frames);
  const marks = new Set(frames.flatMap((frame) => Object.values(frame.marks).flat()));
  const roles = new Set(dots.map((dot) => dot.role));
  const ring = svg("circle", { r: 7.5, fill: "none", stroke: "currentColor", "stroke-width": 2.5 });
  const card = ({ size, corner, border }) => {
    const side = Math.min(15, 12.5 * size);
    const box = { x: -side / 2, y: -side / 2, width: side, height: side, rx: side * corner };
    return svg("rect", { ...box, fill: "#d9dae0", stroke: "#8b8fa3", "stroke-width": border / 2 });
  };
  return [
    ...(frames[0].prototypes.length ? [entry(ring, "prototype")] : []),
    ...Object.entries(ROLES).filter(([role]) => roles.has(role)).map(([, role]) => entry(card(role), role.text)),
    ...Object.keys(MARKS).filter((mark) => marks.has(mark)).map((mark) => entry(badge(mark), MARKS[mark].text)),
  ];
}

export function hoverCard(dot, looks, frame) {
  const values = frame.pulls[dot.id] ?? frame.shares[dot.id] ?? [];
  const rows = values.map((value, c) => ({ value, ...looks[c] })).sort((a, b) => b.value - a.value).slice(0, 3);
  return [
    html("img", { src: dot.thumbnail, alt: "" }),
    html("div", {},
      html("b", {}, dot.note || ROLES[dot.role].text),
      rows.map(({ value, name, colour, shape }) =>
        html("div", {}, html("span", { style: `color: ${colour}` }, shape), ` ${value}% ${name}`))),
  ];
}
