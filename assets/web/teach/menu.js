// What can be done with one picture on the shelf: move it, or delete it.

import { button } from "../controls.js";
import { html } from "../dom.js";
import { placeAbove } from "./menus.js";
import { mark, thumbnail } from "./parts.js";

export class PictureMenu {
  constructor(shelf) {
    this.shelf = shelf;
    this.root = html("div", { class: "picture-menu panel", popover: "auto", role: "dialog", "aria-label": "Move or delete" });
  }

  open(picture, label, home, tile) {
    const choose = (request) => () => {
      this.root.hidePopover();
      home.addButton.focus({ preventScroll: true }); // the tile is about to go
      this.shelf.ask({ ...request, id: picture.id });
    };
    const moves = [...this.shelf.trays.values()]
      .filter((tray) => tray !== home)
      .map(({ look, place }) =>
        html("button", {
          type: "button",
          class: "control",
          "aria-label": `Move to ${look.name}`,
          onclick: choose({ do: "move_picture", place }),
        }, mark(look), html("bdi", {}, look.name)));
    const remove = button("delete", "Delete", { onclick: choose({ do: "remove_picture" }) });
    this.root.replaceChildren(
      html("div", {}, thumbnail(picture, ""), html("bdi", { class: "aside", title: label }, label), remove),
      html("div", {}, html("p", { class: "aside" }, picture.looksLike ? `Looks more like “${picture.looksLike}”. Move to` : "Move to"), html("div", { class: "moves" }, moves)),
    );
    this.root.showPopover();
    placeAbove(this.root, tile.getBoundingClientRect());
    (moves[0] ?? remove).focus({ preventScroll: true });
  }
}
