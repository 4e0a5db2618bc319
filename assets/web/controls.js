// Buttons and file pickers for components, styled in controls.css.

import { html } from "./dom.js";
import { found } from "./files.js";

export const icon = (name) => html("span", { class: "icon", "data-icon": name, "aria-hidden": "true" });

export const button = (iconName, text, attributes) =>
  html("button", { type: "button", class: "control", ...attributes },
    iconName && icon(iconName), text && html("span", {}, text));

export const labelled = (label) => ({ "aria-label": label, title: label });

// For a handler that a double click must not run twice.
export const once = (handle) => (event) => event.detail < 2 && handle(event);

// Any file can be chosen: Python judges it by its content, not by its name.
// `kind` is "one", "many" or "folder".
export function filePicker(kind, onFiles) {
  const onchange = ({ target }) => {
    const files = [...target.files].map(found);
    target.value = ""; // so that the same file can be chosen again
    if (files.length) onFiles(files);
  };
  return html("input", { type: "file", hidden: "", multiple: kind === "many" && "", webkitdirectory: kind === "folder" && "", onchange });
}

// Lights `node` up while something is dragged over it, and hands over what is dropped.
export function dropTarget(node, onDrop) {
  node.ondragover = (event) => {
    event.preventDefault();
    node.classList.add("dropping");
  };
  node.ondragleave = () => node.classList.remove("dropping");
  node.ondrop = (event) => {
    event.preventDefault();
    node.classList.remove("dropping");
    onDrop(event.dataTransfer);
  };
}
