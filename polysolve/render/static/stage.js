
/* The stage: one solution in 3D, with the controls that build it and take it apart. */

const byId = (id) => document.getElementById(id);

function element(tag, properties = {}, children = []) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children) made.append(child);
  return made;
}

const extent = (cells, axis) => 1 + cells.reduce((most, cell) => Math.max(most, cell[axis]), 0);

function pieceButton(label, colour, properties) {
  const button = element("button", { type: "button", ...properties }, [label]);
  button.style.setProperty("--colour", colour);
  return element("li", {}, [button]);
}

class Stage {
  static SLIDE_MS = matchMedia("(prefers-reduced-motion: reduce)").matches ? 1 : 650;
  static PAUSE_MS = 900; // from one step to the next, while playing
  static FLAT_VIEW = { yaw: 12, pitch: 58 };
  static VIEWS = { layers: { yaw: 0, pitch: 90 }, back: { yaw: 210 }, below: { pitch: -32 } };
  static MARKS = { solvable: "#ffffff", unsolvable: "#d6334f", unknown: "#f2a122" };
  static LOOKS = { solid: 1, "see-through": 0.22, hidden: 0 };
  static ASIDE = 0.12; // the opacity of all else, while a group is built aside

  viewer = new PolycubeViewer(byId("view"));

  constructor(view) {
    this.chosenView = Stage.VIEWS[view];
    const stepTo = (step) => {
      this.pause();
      this.goTo(step);
    };
    const onButton = (id, act) => {
      byId(id).onclick = ({ target }) => target.matches("button") && act(target);
    };
    byId("explode").oninput = ({ target }) => this.rest(target.value);
    byId("home").onclick = () => this.viewer.home();
    byId("step").oninput = ({ target }) => stepTo(target.valueAsNumber);
    byId("back").onclick = () => stepTo(this.done - 1);
    byId("next").onclick = () => stepTo((this.done % this.steps.length) + 1);
    byId("play").onclick = () => this.play(1);
    byId("unplay").onclick = () => this.play(-1);
    onButton("steps", (button) => stepTo(Number(button.value)));
    onButton("pieces", (button) => this.changeLook(button));
  }

  /** Show a solution, or the bare shape if there is none, with the position's cells marked. */
  show(shape, solution, position) {
    if (shape !== this.shape)
      this.viewer.setHome(this.homeFor(shape));
    Object.assign(this, { shape, position, whyNoSteps: solution?.whyNoSteps, explosion: null });
    this.pieces = (solution?.pieces ?? []).map(([label, colour, numbers]) => {
      const cells = numbers.map((number) => shape.drawn[number]);
      const isMarked = numbers.includes(position?.cells[0]);
      return { label, colour, cells, isMarked, look: "solid" };
    });
    this.steps = (solution?.steps ?? []).map(([moved, direction, distance, group, ...texts]) => {
      const [text, backwards] = texts;
      return { moved, direction, distance, group, text, backwards };
    });
    this.room = roomFor(this.pieces, this.steps);
    byId("controls").hidden = !solution || solution.isBare;
    byId("stepper").hidden = byId("exploder").hidden = !this.steps.length;
    byId("level").textContent = solution?.level ?? "";
    byId("step").max = this.steps.length;
    this.listButtons();
    this.rest(byId("explode").value);
  }

  homeFor({ drawn, lying }) {
    const flat = { ...Stage.FLAT_VIEW, yaw: Stage.FLAT_VIEW.yaw + (lying ? 90 : 0) };
    return this.chosenView ?? (extent(drawn, 2) === 1 ? flat : {});
  }

  listButtons() {
    const steps = this.steps.map(({ moved, text }, i) => {
      const label = moved.map((piece) => this.pieces[piece].label).join(" + ");
      return pieceButton(label, this.pieces[moved[0]].colour, { title: text, value: i + 1 });
    });
    const pieces = this.pieces.map(({ label, colour, look }, value) =>
      pieceButton(label, colour, { ariaLabel: `${label}: ${look}`, value }),
    );
    byId("steps").replaceChildren(...steps);
    byId("pieces").replaceChildren(...pieces);
  }

  changeLook(button) {
    const [piece, looks] = [this.pieces[button.value], Object.keys(Stage.LOOKS)];
    piece.look = looks[(looks.indexOf(piece.look) + 1) % looks.length];
    Object.assign(button, { className: piece.look, ariaLabel: `${piece.label}: ${piece.look}` });
    this.draw();
  }

  /** Build for a `way` of 1 and take apart for -1, or pause if that is going on. */
  play(way) {
    const [wasPlaying, total] = [this.way === way, this.steps.length];
    const [start, end] = way > 0 ? [0, total] : [total, 0];
    const advance = () => {
      if (this.done === end) this.done = start;
      this.goTo(this.done + way);
      if (this.done === end) this.pause();
    };
    this.pause();
    if (wasPlaying) return;
    byId(way > 0 ? "play" : "unplay").textContent = "Pause";
    Object.assign(this, { way, timer: setInterval(advance, Stage.PAUSE_MS) });
    advance();
  }

  pause() {
    clearInterval(this.timer);
    this.way = 0;
    byId("play").textContent = "Play";
    byId("unplay").textContent = "Take apart";
  }

  /** Show the whole solution, exploded by so many percent. */
  rest(percent) {
    const total = this.steps.length;
    const steps = `${total} ${total === 1 ? "step" : "steps"}`;
    const hint = total ? `Press › to build it in ${steps}, or ‹ to take it apart.` : "";
    this.pause();
    Object.assign(this, { done: total, moving: null });
    this.update(this.whyNoSteps ?? hint, percent);
  }

  /** Show the state after `done` steps. One step back undoes the next; all else makes the last. */
  goTo(done) {
    const [isBack, total] = [done === this.done - 1, this.steps.length];
    const step = this.steps[isBack ? done : done - 1];
    Object.assign(this, { done, moving: step && { step, isBack, began: performance.now() } });
    const moves = this.steps.filter(({ direction }) => direction).reverse();
    if (isBack && step.direction)
      this.update(`Move ${moves.indexOf(step) + 1} of ${moves.length}: ${step.backwards}`);
    else this.update(done ? `Step ${done} of ${total}: ${this.steps[done - 1].text}` : "");
  }

  update(instruction, percent = 0) {
    byId("explode").value = percent;
    byId("step").value = this.done;
    byId("back").disabled = this.done === 0;
    byId("instruction").textContent = instruction;
    const list = byId("steps");
    list.querySelectorAll("button").forEach((button, i) => {
      const isCurrent = this.steps[i] === this.moving?.step;
      button.classList.toggle("later", i >= this.done);
      button.setAttribute("aria-current", isCurrent);
      if (isCurrent) list.scrollTop = button.offsetTop - list.offsetTop - button.offsetHeight;
    });
    this.draw();
  }

  draw() {
    cancelAnimationFrame(this.request);
    const share = this.steps.length ? byId("explode").valueAsNumber / 100 : 0;
    const gone = this.moving ? (performance.now() - this.moving.began) / Stage.SLIDE_MS : 1;
    if (gone < 1) this.request = requestAnimationFrame(() => this.draw());
    const pieces = this.pieces.map((piece) => ({ ...piece, opacity: Stage.LOOKS[piece.look] }));
    if (share) this.explode(pieces, share);
    else this.build(pieces, Math.min(gone, 1));
    const placed = ({ cells, offset }) => boxRound(cells).map((corner) => plus(corner, offset));
    const isWhole = this.pieces.length && this.done === this.steps.length && gone >= 1;
    const slides = this.steps.some(({ distance }) => distance); // which leave the mould
    this.viewer.show({
      pieces,
      ghost: share || isWhole || slides ? [] : this.shape.drawn,
      frame: this.shape.drawn.concat(share ? pieces.flatMap(placed) : this.moving ? this.room : []),
      highlights: this.mark(pieces),
    });
  }

  explode(pieces, share) {
    this.explosion ??= new Explosion(this.pieces, this.steps);
    this.explosion.at(share).forEach((offset, piece) => (pieces[piece].offset = offset));
  }

  /** Show the pieces of the steps done, with the moving step `gone` a share of its way. */
  build(pieces, gone) {
    const isLeaving = this.moving?.isBack && gone < 1;
    const begun = this.done + (isLeaving ? 1 : 0);
    const toGo = isLeaving ? gone ** 2 : (1 - gone) ** 2;
    const current = this.steps[begun - 1];
    const fromAfar = (step) => extent(this.shape.drawn, step.direction.findIndex(Boolean)) + 2;
    const lengthOf = (step) => step.distance ?? (step === current ? fromAfar(step) : 0);
    const offsets = undone(pieces, this.steps, this.steps.length - begun + toGo, lengthOf);
    const shares = pieces.map(() => (this.steps.length ? 0 : 1));
    for (const { moved, group } of this.steps.slice(0, begun))
      for (const piece of moved) shares[piece] = group === current.group ? 1 : Stage.ASIDE;
    pieces.forEach((piece, i) => {
      Object.assign(piece, { offset: offsets[i], opacity: Math.min(piece.opacity, shares[i]) });
    });
  }

  /** Let the position's cells glow through whatever hides them. */
  mark(pieces) {
    if (!this.position) return [];
    const cells = this.position.cells.map((number) => this.shape.drawn[number]);
    const piece = pieces.find(({ isMarked }) => isMarked);
    if (!piece) return cells.map((cell) => ({ cell, colour: Stage.MARKS[this.position.status] }));
    return [{ cell: plus(cells[0], piece.offset), colour: piece.colour }];
  }
}

