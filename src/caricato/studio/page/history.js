// The drawing options, with undo. A whole drag or slide is one step.

export class History {
  #past = [];
  #amid = false;

  constructor(options, changed) {
    this.options = options;
    this.changed = changed;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  /** The options from before the drag or slide that is going on, if one is. */
  get before() {
    return this.#amid ? this.#past.at(-1) : null;
  }

  set(changes, finished = true) {
    if (!this.#amid) this.#past.push(this.options);
    this.#amid = !finished;
    this.options = { ...this.options, ...changes };
    this.changed(finished);
  }

  undo() {
    if (!this.canUndo) return;
    this.options = this.#past.pop();
    this.#amid = false;
    this.changed(true);
  }

  restart(changes) {
    this.#past = [];
    this.#amid = false;
    this.options = { ...this.options, ...changes };
    this.changed(true);
  }
}
