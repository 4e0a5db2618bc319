// Buttons and file pickers for components, styled in controls.css.

import { html } from "./dom.js";

export const icon = (name) => html("span", { class: "icon", "data-icon": name, "aria-hidden": "true" });

export const button = (iconName, text, attributes) =>
  html("button", { type: "button", class: "control", ...attributes },
    iconName && icon(iconName), text && html("span", {}, text));

export const labelled = (label) => ({ "aria-label": label, title: label });

// For a handler that a double click must not run twice.
export const once = (handle) => (event) => event.detail < 2 && handle(event);

// Any file can be chosen: Python judges it by its content, not by its name.
export function filePicker(multiple, onFiles) {
  const onchange = ({ target }) => {
    const files = [...target.files];
    target.value = ""; // so that the same file can be chosen again
    if (files.length) onFiles(files);
  };
  return html("input", { type: "file", hidden: "", multiple: multiple && "", onchange });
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

// A file as protolab/ui/pad.py reads it. Python words the refusal of one that has no content.
export async function sendable(file, largest) {
  const reader = new FileReader();
  if (file.size <= largest) {
    await new Promise((done) => {
      reader.onloadend = done;
      reader.readAsDataURL(file);
    });
  }
  return { name: file.name, size: file.size, base64: reader.result && (reader.result.split(",")[1] ?? "") };
}
