/* The report and the solution page: maps of positions, and a stage for one solution.
 * The data comes from page.py. Users' names reach the page only as text nodes and attributes. */
"use strict";

const { shapes, signs, view } = JSON.parse(document.getElementById("data").textContent);

const stage = new Stage(view);
const narrow = matchMedia("(max-width: 820px)");
const isFramed = location.protocol === "about:"; // in a notebook, with no address of its own
let chosen = null; // the card whose position is on the stage
let isReady = false; // from then on, the address follows the chosen position

const cellName = (shape, cell) => shape.labels[cell] || `[${shape.cells[cell].join(", ")}]`;
const where = (shape, { cells }) => cells.map((cell) => cellName(shape, cell)).join(" ");

/** The link to a position: the number of its shape, and its labels or cells. */
function addressOf(shape, cells) {
  const name = (cell) => encodeURIComponent(shape.labels[cell] ?? "") || shape.cells[cell].join();
  return `#${shapes.indexOf(shape) + 1}/${cells.map(name).join("+")}`;
}

function unpacked(shape, packed) {
  const [cells, ground, given, count] = packed;
  const [status, grounds] = shape.grounds[ground];
  const solution = Array.isArray(given) ? { pieces: given.map((n) => shape.pieces[n]) } : given;
  return { cells, status, grounds, solution, count, proof: packed.proof };
}

function present(shape, position, card) {
  const { status, grounds, count } = position;
  for (const tile of document.querySelectorAll('.map [aria-current="true"]'))
    tile.setAttribute("aria-current", false);
  for (const cell of position.cells) shape.tiles[cell].setAttribute("aria-current", true);
  chosen = card;
  byId("subject").textContent = `${shape.name}, position ${where(shape, position)}: ${status}`;
  byId("grounds").textContent = grounds + (count ? `; solutions: ${count}` : "");
  byId("link").href = addressOf(shape, position.cells);
  if (isReady && !isFramed) history.replaceState(null, "", byId("link").hash);
  byId("diagram").replaceChildren(...(position.solution ? [solutionDiagram(shape, position)] : []));
  showProof(shape, position);
  placeStage();
  stage.show(shape, position.solution, position);
}

/** Write a proof's numbers on the layers, under its words. */
function showProof(shape, { cells, proof }) {
  byId("proof").hidden = !proof;
  if (!proof) return;
  const tiles = proof.weights.map((weight, cell) => {
    if (cells.includes(cell))
      return element("div", { className: "unsolvable" }, [signs.unsolvable]);
    if (weight === null) return element("div", { className: "fixed" });
    const [fill, ink] = proof.colours[weight];
    return element("div", { style: `background:${fill};color:${ink}` }, [`${weight}`]);
  });
  const map = element("div", { className: "map" }, layerFigures(shape, tiles));
  byId("proof").replaceChildren(element("p", {}, [proof.words]), map);
}

/** On a narrow screen the stage follows the chosen map, and elsewhere stands beside them all. */
function placeStage() {
  const before = narrow.matches && chosen ? chosen : byId("shapes");
  if (before.nextElementSibling !== byId("stage")) before.after(byId("stage"));
}

function tileButton(shape, cell, { className, title, sign = "" }, pick) {
  const properties = { type: "button", className, tabIndex: -1, title, ariaLabel: title };
  const button = element("button", properties, [(shape.labels[cell] ?? "") + sign]);
  button.onclick = () => {
    pick();
    if (narrow.matches && sign) byId("stage").scrollIntoView({ block: "nearest" });
  };
  return button;
}

/** Where a position is one cell, each tile shows its status, and picks it. */
function statusTiles(shape, card) {
  for (const packed of shape.positions) {
    const position = unpacked(shape, packed);
    const { status, cells } = position;
    const title = `${where(shape, position)}: ${status}`;
    const look = { className: status, title, sign: signs[status] };
    shape.tiles[cells[0]] = tileButton(shape, cells[0], look, () => present(shape, position, card));
  }
}

/** Where it has several, it is picked from lists, by its labels, or by moving one cell at a time. */
class Picker {
  static key = (cells) => [...cells].sort((a, b) => a - b).join();

  field = element("input", { type: "text", autocomplete: "off", spellcheck: false });
  message = element("p", { role: "status" });

  constructor(shape, card) {
    Object.assign(this, { shape, card });
    this.byKey = new Map(shape.positions.map((packed) => [Picker.key(packed[0]), packed]));
    for (const cell of new Set(shape.positions.flatMap(([cells]) => cells))) {
      const look = { className: "site", title: cellName(shape, cell) };
      shape.tiles[cell] = tileButton(shape, cell, look, () => this.moveTo(cell));
    }
    this.cells = shape.positions[0][0];
  }

  controls() {
    const label = element("label", {}, ["Position", this.field]);
    const form = element("form", { className: "picker" }, [label, element("button", {}, ["Show"])]);
    form.onsubmit = (event) => {
      event.preventDefault();
      this.pickAmong([this.typed()], this.field.value);
    };
    const lists = Object.entries(this.shape.featured).flatMap(([title, places]) => [
      element("h3", {}, [title]),
      element("div", { className: "featured" }, places.map((place) => this.shortcut(place))),
    ]);
    return [form, this.message, ...lists];
  }

  shortcut(place) {
    const packed = this.shape.positions[place];
    const position = unpacked(this.shape, packed);
    const count = position.solution && position.count ? ` (${position.count})` : "";
    const properties = { type: "button", className: position.status };
    const button = element("button", properties, [where(this.shape, position) + count]);
    button.onclick = () => this.show(packed);
    return button;
  }

  /** Return the cells that the field names, by labels in any case or by coordinates. */
  typed() {
    const names = this.shape.cells.map((_, cell) => cellName(this.shape, cell).replaceAll(" ", ""));
    const words = this.field.value.match(/\[[^\]]*\]|[^\s,]+/g) ?? [];
    return words.map((word) => {
      const name = word.replaceAll(" ", "").replace(/^(\[-?\d+,-?\d+)\]$/, "$1,0]");
      const alike = (each) => each.toLowerCase() === name.toLowerCase();
      return names.includes(name) ? names.indexOf(name) : names.findIndex(alike);
    });
  }

  /** Put a cell in place of the one that has been longest in the position, and may give way. */
  moveTo(cell) {
    const others = this.cells.filter((each) => each !== cell);
    const choices = this.cells.map((gone) => [...others.filter((each) => each !== gone), cell]);
    this.pickAmong(choices, `${cellName(this.shape, cell)} with the other cells`);
  }

  pickAmong(choices, asked) {
    const cells = choices.find((each) => this.byKey.has(Picker.key(each)));
    if (cells) return this.show(this.byKey.get(Picker.key(cells)), cells);
    const { leftOut } = this.shape;
    const room = leftOut ? `, or is one of the ${leftOut} that the page has no room for` : "";
    this.message.textContent = `“${asked}” is no position of the promise${room}.`;
  }

  show(packed, cells = packed[0]) {
    const position = unpacked(this.shape, packed);
    this.cells = cells;
    this.field.value = where(this.shape, position);
    this.message.textContent = "";
    present(this.shape, position, this.card);
  }
}

/** Arrows move within a layer, and the page keys between layers. */
function moveByKey(event, shape) {
  const step = {
    ArrowLeft: [0, -1],
    ArrowRight: [0, 1],
    ArrowDown: [1, -1],
    ArrowUp: [1, 1],
    PageDown: [2, -1],
    PageUp: [2, 1],
  }[event.key];
  if (!step) return;
  event.preventDefault();
  const lying = [[1, step[1]], [0, -step[1]], step][step[0]];
  const [axis, sign] = shape.lying ? lying : step;
  const cellOf = (button) => shape.cells[shape.tiles.indexOf(button)];
  const from = cellOf(event.target);
  const cost = (button) =>
    plus(cellOf(button), from, -1).reduce(
      (sum, d, i) => sum + Math.abs(d) * (i === axis ? 1 : 1000),
      0,
    );
  const [nearest] = [...event.currentTarget.querySelectorAll("button")]
    .filter((button) => sign * (cellOf(button)[axis] - from[axis]) > 0)
    .sort((a, b) => cost(a) - cost(b));
  if (!nearest) return;
  nearest.focus();
  if (!hasSeveralCells(shape)) nearest.click();
}

const hasSeveralCells = (shape) => shape.positions[0]?.[0].length > 1;

/** Return a shape's card, and a function that shows one of its positions. */
function shapeCard(shape) {
  const card = element("section", { className: "card" });
  for (const [place, proof] of Object.entries(shape.proofs)) shape.positions[place].proof = proof;
  shape.tiles = shape.cells.map((_, cell) =>
    element("div", { className: "fixed" }, [shape.labels[cell] ?? ""]),
  );
  const picker = hasSeveralCells(shape) && new Picker(shape, card);
  if (!picker) statusTiles(shape, card);
  const className = shape.labels.length ? "map labelled" : "map";
  const map = element("div", { className }, layerFigures(shape, shape.tiles));
  map.onkeydown = (event) => moveByKey(event, shape);
  map.querySelector("button")?.setAttribute("tabindex", 0);
  map.addEventListener("focusin", ({ target }) => {
    map.querySelector('[tabindex="0"]').tabIndex = -1;
    target.tabIndex = 0;
  });
  const badge = element("span", { className: `badge ${shape.status}`, title: shape.status }, [
    signs[shape.status],
  ]);
  const heading = element("h2", {}, [badge, shape.name]);
  const remarks = [shape.summary, shape.lying].filter(Boolean).map((it) => element("p", {}, [it]));
  card.append(heading, ...remarks, map, ...(picker ? picker.controls() : []));
  const show = (packed) => present(shape, unpacked(shape, packed), card);
  return [card, picker ? (packed) => picker.show(packed) : show];
}

/** Show the position that the address names, if it names one. */
function followAddress() {
  const shape = shapes[parseInt(location.hash.slice(1)) - 1];
  const packed = shape?.positions.find(([cells]) => addressOf(shape, cells) === location.hash);
  if (!packed) return;
  shape.show(packed);
  shape.card.scrollIntoView({ block: "nearest" });
}

/** Paper cannot be clicked, so it gets every position, with its solution or its reason. */
function prepareToPrint() {
  for (const shape of shapes.filter(({ card }) => !card.querySelector(".printed"))) {
    const entries = shape.positions.map((packed) => {
      const position = unpacked(shape, packed);
      const title = element("h3", {}, [`${where(shape, position)}: ${position.status}`]);
      const reason = () => element("p", {}, [position.grounds]);
      return element("div", {}, [title, position.solution ? solutionDiagram(shape, position) : reason()]);
    });
    const leftOut = shape.leftOut ? [`The page has no room for ${shape.leftOut} more.`] : [];
    shape.card.append(element("div", { className: "printed" }, [...entries, ...leftOut]));
  }
}

function showReports() {
  const trouble = shapes.filter(({ status }) => status !== "solvable");
  const meanings = shapes.map((shape) => {
    if (hasSeveralCells(shape)) return "a cell that may stay open";
    return shape.staysEmpty ? "a cell that stays empty" : "a place for the single cube";
  });
  const hint = element("p", { id: "hint" }, [
    `Each square is ${[...new Set(meanings)].join(" or ")}. Choose one to see its solution.`,
  ]);
  document.querySelector("header").append(hint);
  let showFirst = null;
  // Shapes that break the promise come first: they are what the reader is looking for.
  for (const shape of new Set([...trouble, ...shapes])) {
    [shape.card, shape.show] = shapeCard(shape);
    byId("shapes").append(shape.card);
    if (shape.positions.length) showFirst ??= () => shape.show(shape.positions[0]);
  }
  byId("link").hidden = isFramed;
  if (showFirst) showFirst();
  else byId("stage").hidden = true;
  followAddress();
  isReady = true;
  narrow.onchange = placeStage;
  onhashchange = followAddress;
  onbeforeprint = matchMedia("print").onchange = prepareToPrint;
}

if (shapes.length && !shapes[0].positions) {
  document.body.className = isFramed ? "solution framed" : "solution";
  byId("grounds").textContent = "Drag to turn, scroll or pinch to zoom.";
  stage.show(shapes[0], shapes[0].solution);
} else {
  showReports();
}
