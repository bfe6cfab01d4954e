// The stage: one solution in 3D, with the controls that build it and take it apart.

import { boxRound, sizeOf } from "../common/cells.js";
import { $, element, isCalm } from "../common/dom.js";
import { Viewer } from "../common/viewer.js";
import { Motion, centresOf, sideBySide } from "./motion.js";
import { Stepper } from "./stepper.js";

const SLIDE_TIME = 650; // milliseconds
const TURN_TIME = 2400;
const REST_TIME = 250; // between two steps, while playing
const FLAT_VIEW = { yaw: 12, pitch: 58 };
const VIEWS = { layers: { yaw: 0, pitch: 90 }, back: { yaw: 210 }, below: { pitch: -32 } };
const MARKS = { solvable: "#ffffff", unsolvable: "#d6334f", unknown: "#f2a122" };
const LOOKS = { solid: 1, "see-through": 0.22, hidden: 0 };
const PLAYERS = { play: "Play", unplay: "Take apart" };

export class Stage {
  #viewer = new Viewer($("view"));
  #chosenView;
  #shape;
  #position;
  #pieces;
  #stepper;
  #motion; // made when something first moves, as that takes long for many pieces
  #whyNoSteps;
  #movedAt; // when the last step began
  #playing = null; // {button, timer}
  #request;

  constructor(view) {
    this.#chosenView = VIEWS[view];
    const byHand = (change) => {
      this.#pause();
      this.#step(change);
    };
    const onButton = (id, act) => ($(id).onclick = ({ target }) => target.matches("button") && act(target));
    $("home").onclick = () => this.#viewer.home();
    $("step").oninput = () => byHand((stepper) => stepper.goTo($("step").valueAsNumber));
    $("back").onclick = () => byHand((stepper) => stepper.back());
    $("next").onclick = () => byHand((stepper) => stepper.forward());
    $("play").onclick = () => this.#play("play");
    $("unplay").onclick = () => this.#play("unplay");
    $("explode").oninput = () => {
      this.#pause();
      this.#movedAt = -Infinity;
      this.#draw();
    };
    onButton("steps", (button) => byHand((stepper) => stepper.goTo(Number(button.value))));
    onButton("pieces", (button) => this.#changeLook(button));
  }

  /** Show a solution, or the bare shape if there is none, with the position's cells marked. */
  show(shape, solution, position) {
    if (shape !== this.#shape) this.#viewer.setHome(this.#homeFor(shape));
    [this.#shape, this.#position, this.#whyNoSteps] = [shape, position, solution?.whyNoSteps];
    this.#pieces = (solution?.pieces ?? []).map(([label, colour, numbers]) => {
      const cells = numbers.map((number) => shape.drawn[number]);
      return { label, colour, cells, markedCube: numbers.indexOf(position?.cells[0]), look: "solid" };
    });
    const steps = solution?.steps ?? [];
    [this.#stepper, this.#motion] = [new Stepper(steps), null];
    $("controls").hidden = !solution || solution.isBare;
    $("stepper").hidden = $("exploder").hidden = !steps.length;
    $("level").textContent = solution?.level ?? "";
    $("step").max = steps.length;
    this.#listButtons();
    this.#pause();
    this.#update();
  }

  #homeFor({ drawn, lying }) {
    const flat = { ...FLAT_VIEW, yaw: FLAT_VIEW.yaw + (lying ? 90 : 0) };
    return this.#chosenView ?? (sizeOf(drawn)[2] === 1 ? flat : {});
  }

  // The controls

  #listButtons() {
    const steps = this.#stepper.steps.map(({ moved, text }, number) => {
      const label = moved.map((piece) => this.#pieces[piece].label).join(" + ");
      return pieceButton(label, this.#pieces[moved[0]].colour, { title: text, value: number + 1 });
    });
    const pieces = this.#pieces.map(({ label, colour, look }, value) =>
      pieceButton(label, colour, { ariaLabel: `${label}: ${look}`, value }),
    );
    $("steps").replaceChildren(...steps);
    $("pieces").replaceChildren(...pieces);
  }

  #changeLook(button) {
    const [piece, looks] = [this.#pieces[button.value], Object.keys(LOOKS)];
    piece.look = looks[(looks.indexOf(piece.look) + 1) % looks.length];
    Object.assign(button, { className: piece.look, ariaLabel: `${piece.label}: ${piece.look}` });
    this.#draw();
  }

  /** Build or take apart, by the button of that id, or pause if that is going on. */
  #play(button) {
    const wasPlaying = this.#playing?.button === button;
    const end = button === "play" ? this.#stepper.steps.length : 0;
    const advance = () => {
      this.#step((stepper) => (button === "play" ? stepper.forward() : stepper.back()));
      if (this.#stepper.done === end) this.#pause();
      else this.#playing = { button, timer: setTimeout(advance, this.#timeOfLast + REST_TIME) };
    };
    this.#pause();
    if (wasPlaying) return;
    $(button).textContent = "Pause";
    this.#stepper.restart();
    advance();
  }

  #pause() {
    clearTimeout(this.#playing?.timer);
    this.#playing = null;
    for (const [id, words] of Object.entries(PLAYERS)) $(id).textContent = words;
  }

  #step(change) {
    change(this.#stepper);
    this.#movedAt = isCalm() ? -Infinity : performance.now();
    $("explode").value = 0;
    this.#update();
  }

  #update() {
    const { steps, done, last, words } = this.#stepper;
    $("step").value = done;
    $("back").disabled = $("explode").disabled = done === 0;
    $("instruction").textContent = steps.length ? words : (this.#whyNoSteps ?? "");
    $("steps").querySelectorAll("button").forEach((button, number) => {
      const isCurrent = steps[number] === last?.step;
      button.classList.toggle("later", number >= done);
      button.setAttribute("aria-current", isCurrent);
      if (isCurrent) $("steps").scrollLeft = button.offsetLeft - $("steps").clientWidth / 2;
    });
    this.#draw();
  }

  // The picture

  get #timeOfLast() {
    return this.#stepper.last?.step.turn ? TURN_TIME : SLIDE_TIME;
  }

  #draw() {
    cancelAnimationFrame(this.#request);
    const { steps, done, last } = this.#stepper;
    const gone = last ? Math.min((performance.now() - this.#movedAt) / this.#timeOfLast, 1) : 1;
    if (gone < 1) this.#request = requestAnimationFrame(() => this.#draw());
    const exploded = steps.length ? $("explode").valueAsNumber / 100 : 0;
    const pieces = this.#pieces.map((piece) => ({ ...piece, opacity: LOOKS[piece.look] }));
    const mould = this.#shape.drawn;
    const walls = this.#shape.walls.map(([cell, normal]) => ({ cell: mould[cell], normal }));
    let scene;
    if (done === steps.length && gone === 1 && !exploded) {
      scene = { pieces, walls, ghost: pieces.length || walls.length ? [] : mould, frame: mould };
    } else if (done === 0 && !(walls.length && gone < 1)) {
      const offsets = sideBySide(pieces);
      scene = { pieces: pieces.map((piece, number) => ({ ...piece, offset: offsets[number] })) };
    } else {
      scene = { ...this.#underWay(pieces, gone, exploded), walls };
    }
    this.#viewer.show({ ...scene, highlights: done || !steps.length ? this.#mark(scene.pieces) : [] });
  }

  /** Return the pieces of the steps begun, with the last `gone` a share of its way. */
  #underWay(all, gone, exploded) {
    const { steps, done, last } = this.#stepper;
    const box = this.#shape.walls.length ? this.#shape.drawn : [];
    const motion = (this.#motion ??= new Motion(all, steps, box));
    const isLeaving = last?.isBack && gone < 1;
    const begun = isLeaving ? done + 1 : done;
    const [earlier, current] = [steps.slice(0, begun - 1), steps[begun - 1]];
    const present = new Set(earlier.flatMap(({ moved }) => moved));
    // A loose piece comes from just out of sight, and the camera does not follow it.
    const isLoose = Boolean(current.direction) && gone < 1 && !present.has(current.moved[0]);
    const sight = current.direction && sizeOf(this.#shape.drawn)[current.direction.findIndex(Boolean)] + 2;
    const reach = isLoose ? Math.min(sight / motion.lengthOf(current), 1) : Number(current.isMove);
    const made = this.#stepper.movesTo(begun) + reach * (isLeaving ? gone : 1 - gone) ** (current.turn ? 1 : 2);
    const poses = motion.posesAfter(made + exploded * (motion.moves.length - made));
    const framed = isLoose ? [...present] : [...present, ...current.moved];
    const pieces = all.map((piece, number) => {
      const isOnStage = present.has(number) || current.moved.includes(number);
      return { ...piece, ...poses[number], opacity: isOnStage ? piece.opacity : 0 };
    });
    const boxes = framed.flatMap((number) => boxRound(centresOf(poses[number])));
    const hasMould = !exploded && !box.length && !steps.some(({ isWithin }) => isWithin); // moves would leave it
    return { pieces, ghost: hasMould ? this.#shape.drawn : [], frame: this.#shape.drawn.concat(boxes) };
  }

  /** Let the position's cells glow through whatever hides them. */
  #mark(pieces) {
    if (!this.#position) return [];
    const cells = this.#position.cells.map((number) => this.#shape.drawn[number]);
    const piece = pieces.find(({ markedCube }) => markedCube >= 0);
    if (!piece) return cells.map((cell) => ({ cell, colour: MARKS[this.#position.status] }));
    const cell = piece.offset && piece.opacity ? centresOf(piece)[piece.markedCube] : cells[0];
    return [{ cell, colour: piece.colour }];
  }
}

function pieceButton(label, colour, properties) {
  const style = { "--colour": colour };
  return element("li", {}, element("button", { type: "button", style, ...properties }, label));
}
