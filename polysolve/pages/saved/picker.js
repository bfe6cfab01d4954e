// Choosing a position of several cells: by its labels, from lists, or one cell at a time.

import { element } from "../common/dom.js";
import { notPromised, positionName, positionNamed, positionWith, unpacked } from "./shapes.js";

export class Picker {
  #shape;
  #card;
  #cells; // those chosen, the oldest first. On the way from one position to another they are none.
  #field = element("input", { type: "text", autocomplete: "off", spellcheck: false });
  #message = element("p", { role: "status" });

  constructor(shape, card) {
    [this.#shape, this.#card, this.#cells] = [shape, card, shape.positions[0][0]];
  }

  form() {
    const label = element("label", {}, "Position", this.#field);
    const form = element("form", { className: "picker" }, label, element("button", {}, "Show"));
    form.onsubmit = (event) => {
      event.preventDefault();
      const words = this.#field.value.match(/\[[^\]]*\]|[^\s,]+/g) ?? [];
      const { position, trouble } = positionNamed(this.#shape, words);
      if (position) this.#card.choose(position);
      else this.#message.textContent = trouble;
    };
    return [form, this.#message];
  }

  shortcuts() {
    return Object.entries(this.#shape.featured).flatMap(([title, places]) => [
      element("h3", {}, title),
      element("div", { className: "featured" }, ...places.map((place) => this.#shortcut(place))),
    ]);
  }

  /** Follow the position that is on show. */
  follow({ cells }) {
    if (!cells.every((cell) => this.#cells.includes(cell))) this.#cells = cells;
    this.#field.value = positionName(this.#shape, cells);
    this.#message.textContent = "";
  }

  /** Put a cell in place of the oldest that shares a list with it, and makes a position if any does. */
  take(cell) {
    const shape = this.#shape;
    const lists = shape.lists.filter((list) => list.includes(cell));
    const sharesAList = (other) => lists.some((list) => list.includes(other));
    const rivals = this.#cells.includes(cell) ? [cell] : this.#cells.filter(sharesAList);
    const choices = rivals.map((gone) => [...this.#cells.filter((each) => each !== gone), cell]);
    this.#cells = choices.find((cells) => positionWith(shape, cells)) ?? choices[0];
    const position = positionWith(shape, this.#cells);
    if (position) return this.#card.choose(position);
    const order = shape.lists.flat();
    const cells = [...this.#cells].sort((a, b) => order.indexOf(a) - order.indexOf(b));
    this.#card.mark(cells);
    this.#field.value = positionName(shape, cells);
    this.#message.textContent = `${notPromised(shape, cells)} Choose another cell.`;
  }

  #shortcut(place) {
    const position = unpacked(this.#shape, this.#shape.positions[place]);
    const count = position.solution && position.count ? ` (${position.count})` : "";
    const properties = { type: "button", className: position.status, onclick: () => this.#card.choose(position) };
    return element("button", properties, positionName(this.#shape, position.cells) + count);
  }
}
