// The shelf of classes. It shows the saved project, and asks Python for every change.

import { button, labelled, once, sendable } from "../controls.js";
import { component, html, set } from "../dom.js";
import { Outbox } from "../outbox.js";
import { pads } from "../pad.js";
import { PictureMenu } from "./menu.js";
import { matchTheme } from "./parts.js";
import { Tray, arrange } from "./tray.js";

const POOL = { id: null, name: "Unlabeled", shape: "○", colour: "#8a8d9b" };

const outbox = new Outbox();

class Shelf {
  trays = new Map(); // by place
  dismissed = outbox.lastNumber; // refusals up to this request are no longer shown

  constructor(parent) {
    this.menu = new PictureMenu(this);
    this.status = html("p", { class: "shelf-status aside", role: "status" });
    this.undoButton = button("undo", "Undo", { onclick: () => this.ask({ do: "undo" }) });
    this.refusals = html("div", { class: "shelf-refusals", role: "alert" });
    this.grid = html("div", { class: "shelf-trays" });
    const addClass = () => {
      this.ask({ do: "add_class" });
      this.wantsName = true;
    };
    this.root = html("div", { class: "shelf" },
      html("header", {},
        html("p", { class: "shelf-title" }, html("b", {}, "Examples"), html("span", { class: "aside" }, " (support set)")),
        button("add", "Add class", { onclick: addClass }),
        this.status,
        this.undoButton,
        button("restart_alt", "Start empty", { onclick: once(() => this.ask({ do: "start_empty" })) })),
      this.refusals, this.grid, this.menu.root);
    parent.append(this.root);
    this.deliver = (state) => this.streamlit.setStateValue("outbox", state);
    outbox.connect(this.deliver);
  }

  destroy() {
    if (outbox.deliver === this.deliver) outbox.connect(null);
  }

  update(data) {
    const isNew = data.version !== this.version;
    this.data = data;
    this.version = data.version;
    matchTheme(this.root, data.kind);
    outbox.receive(data.receipt);
    const added = isNew ? this.drawTrays() : [];
    for (const tray of this.trays.values()) {
      // While a rename is on its way, the saved name is the old one.
      if (!outbox.waiting.length || added.includes(tray)) tray.showName(data.longestName);
    }
    if (this.wantsName && added.length && this.root.contains(document.activeElement)) added.at(-1).name.focus();
    this.wantsName &&= outbox.waiting.length > 0;
    this.drawStatus();
  }

  ask(request) {
    this.post([[() => request]]);
  }

  addFromPad(place) {
    this.add(place, [pads.get(this.data.pad)?.take() ?? null]);
  }

  add(place, pictures) {
    const read = async (picture) => ({
      do: "add_picture",
      place,
      picture: picture?.file ? await sendable(picture.file, this.data.largestFile) : picture,
    });
    this.post(pictures.map((picture) => [() => read(picture), picture?.file?.size]));
  }

  post(requests) {
    if (!outbox.waiting.length) this.dismissed = outbox.lastNumber;
    for (const [read, bytes] of requests) outbox.post(read, bytes);
    this.drawStatus();
  }

  // Returns the trays that are new.
  drawTrays() {
    const known = this.trays;
    const looks = [...this.data.classes, { ...POOL, pictures: this.data.pool }];
    this.trays = new Map(looks.map(({ id }) => [id, known.get(id) ?? new Tray(this, id)]));
    const trays = [...this.trays.values()];
    arrange(this.grid, trays.map((tray) => tray.root));
    trays.forEach((tray, index) => tray.update(looks[index]));
    return trays.filter((tray) => !known.has(tray.place));
  }

  drawStatus() {
    const { undo, refusals, receipt } = this.data;
    const files = outbox.waiting.filter((entry) => entry.bytes).length;
    set(this.root, { "aria-busy": outbox.waiting.length > 0 });
    this.status.textContent = files ? `Adding pictures: ${files} to go…` : (undo ?? "");
    set(this.undoButton, { ...labelled(`Undo: ${undo}`), hidden: (!undo || files > 0) && "" });

    const isOurs = receipt.sender === outbox.sender;
    const reasons = refusals.filter(([number]) => isOurs && number > this.dismissed).map(([, text]) => text);
    if (String(reasons) === this.reasons) return;
    this.reasons = String(reasons);
    const dismiss = () => {
      this.dismissed = Math.max(...this.data.refusals.map(([number]) => number));
      this.drawStatus();
    };
    const notice = html("div", { class: "notice" },
      html("div", {}, reasons.map((reason) => html("p", {}, reason))),
      button("close", null, { class: "control quiet", ...labelled("Dismiss"), onclick: dismiss }));
    this.refusals.replaceChildren(...(reasons.length ? [notice] : []));
  }
}

export default component(Shelf);
