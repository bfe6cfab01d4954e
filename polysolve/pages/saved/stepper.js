// How far a solution is built, and the words for that. Nothing here touches the document.
//
// Someone who builds counts steps, and someone who takes apart counts moves, as a level does. The
// count that is begun at either end is kept all the way, whichever way they then go.

import { counted } from "../common/dom.js";

export class Stepper {
  done; // steps
  last = null; // {step, isBack}: the step that has just been made or undone
  #counts = null; // "steps" or "moves"

  constructor(steps) {
    this.steps = steps;
    this.done = steps.length;
  }

  /** Return how many moves it takes to get from the whole solution to so many steps. */
  movesTo(done) {
    return this.steps.slice(done).filter(({ isMove }) => isMove).length;
  }

  /** Make the next step, or begin again. */
  forward() {
    if (this.done === this.steps.length || this.done === 0) [this.done, this.#counts] = [0, "steps"];
    while (this.#isSkipped(this.steps[this.done])) this.done++;
    this.goTo(this.done + 1);
  }

  /** Undo the last step, or begin again. */
  back() {
    if (this.done === 0) [this.done, this.#counts] = [this.steps.length, null];
    this.#counts ??= "moves";
    while (this.#isSkipped(this.steps[this.done - 1])) this.done--;
    this.last = this.done ? { step: this.steps[--this.done], isBack: true } : null;
  }

  /** Go to a step, and make it. */
  goTo(done) {
    this.#counts ??= "steps";
    this.done = done;
    this.last = done ? { step: this.steps[done - 1], isBack: false } : null;
  }

  /** Have the whole solution taken apart from its first move. */
  restart() {
    if (this.done === this.steps.length) this.#counts = null;
  }

  get words() {
    const { steps, done, last } = this;
    if (!done) return "These are the pieces. Press › to build it.";
    if (!last) return `Press › to build it in ${counted(steps.length, "step")}, or ‹ to take it apart.`;
    const { step, isBack } = last;
    if (this.#counts === "steps") {
      const number = `Step ${steps.indexOf(step) + 1} of ${steps.length}`;
      if (!isBack) return `${number}: ${step.text}`;
      return step.backwards ? `${number}, undone: ${step.backwards}` : `${number}, undone`;
    }
    const [made, total] = [this.movesTo(done), this.movesTo(0)];
    if (isBack) return `Move ${made} of ${total}: ${step.backwards}`;
    return step.isMove ? `Move ${made + 1} of ${total}, undone: ${step.text}` : `After move ${made} of ${total}`;
  }

  /** Starting a group is a step, but no move. */
  #isSkipped(step) {
    return this.#counts === "moves" && step && !step.isMove;
  }
}
