// One value of the game's, which any number of controls may show.

// How long the operator's wish is shown in place of the game's word: while unanswered, and once accepted.
const UNANSWERED_MS = 3000;
const ACCEPTED_MS = 400;

class Knob {
  #wish;
  #last = "";
  // Functions that redraw a control. They are told whether the operator has just set the value.
  views = [];

  constructor(description, link) {
    Object.assign(this, { description, link });
  }

  // Where the value is heading. `present` is how far the game has eased.
  get target() {
    return this.#wish?.value ?? this.altered?.target ?? this.present;
  }

  // What it was before any remote change.
  get original() {
    return this.altered?.original ?? this.present;
  }

  hear(present, altered) {
    Object.assign(this, { present, altered });
    if (this.#wish?.until < performance.now()) this.#wish = undefined;
    this.#redraw(false);
  }

  set(value) {
    if (value === this.target) this.#redraw(true);
    else this.#ask({ do: "set", value }, value);
  }

  undo() {
    this.#ask({ do: "undo" }, this.original);
  }

  // Drops whatever has been typed and not sent.
  discardEdits() {
    this.#wish = undefined;
    this.#redraw(true);
  }

  #ask(command, value) {
    const wish = { value, until: performance.now() + UNANSWERED_MS };
    const onAnswer = ({ ok }) => (wish.until = ok ? performance.now() + ACCEPTED_MS : 0);
    if (this.link.send({ ...command, name: this.description.name }, onAnswer)) this.#wish = wish;
    this.#redraw(true);
  }

  #redraw(isOperators) {
    const state = `${this.present} ${this.target} ${this.original}`;
    if (this.present === undefined || (state === this.#last && !isOperators)) return;
    this.#last = state;
    for (const view of this.views) view(isOperators);
  }
}
