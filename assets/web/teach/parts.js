// Pieces that the answer and the shelf share.

import { html, set } from "../dom.js";

export const mark = ({ shape, colour }) =>
  html("span", { class: "mark", style: `color: ${colour}`, "aria-hidden": "true" }, shape);

export const thumbnail = ({ url }, alt) =>
  html("span", { class: "thumbnail" }, html("img", { loading: "lazy", src: url, alt, draggable: "false" }));

// Ink is dark, so on a dark page the styles turn it light.
export function matchTheme(root, kind) {
  const dark = getComputedStyle(root).colorScheme === "dark";
  set(root, { "data-light-ink": dark && kind === "ink" && "" });
}
