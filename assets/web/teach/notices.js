// What floats above the classes: refusals, and the question before a download.

import { button, labelled } from "../controls.js";
import { html } from "../dom.js";

// Holds one notice, and leaves it untouched for as long as it says the same.
export class NoticeBoard {
  constructor(role) {
    this.root = html("div", { role });
  }

  show(lines, buttons, dismiss) {
    if (String(lines) === this.lines) return;
    this.lines = String(lines);
    const notice = html("div", { class: "notice" },
      html("div", {}, lines.map((line) => html("p", {}, line))), buttons,
      button("close", null, { class: "control quiet", ...labelled("Dismiss"), onclick: dismiss }));
    this.root.replaceChildren(...(lines.length ? [notice] : []));
  }
}

// The words and buttons that ask whether to fetch the wanted encoder.
export function downloadOffer(shelf) {
  const { encoder: { chosen, wanted, quick, licence, catalog }, problem } = shelf.data;
  const { title, download } = catalog[wanted];
  const fetch = (name) => shelf.ask({ do: "download_encoder", name });
  const useQuick = () => {
    shelf.chooseEncoder(quick);
    fetch(quick);
  };
  const question = `${chosen ? "" : "Your examples look like photos. "}The “${title}” encoder needs one download `
    + `from the Hugging Face Hub (${download}, ${licence} licence).`;
  return [
    [problem || question, "Until then, the “Drawings” encoder stands in."],
    [
      button("download", problem ? "Try again" : "Download", { onclick: () => fetch(wanted) }),
      wanted !== quick && button(null, `Quick one (${catalog[quick].download ?? "ready"})`, { onclick: useQuick }),
    ],
  ];
}
