// A number as the page shows it: in its own unit, which may be a multiple of the game's.

const tidy = (value) => Number(value.toPrecision(6));

class Scale {
  constructor({ label, unit, range, step, whole }, factor = unit === "%" ? 100 : 1) {
    Object.assign(this, { label, unit, whole, factor });
    [this.min, this.max, this.step] = [...range, step].map((value) => this.fromGame(value));
  }

  fromGame(value) {
    return tidy(value * this.factor);
  }

  toGame(shown) {
    return tidy(shown / this.factor);
  }

  withUnit(shown) {
    return `${shown}${/^[a-z]/i.test(this.unit) ? " " : ""}${this.unit}`.replace("-", "−");
  }

  get rangeText() {
    return `${this.min} to ${this.withUnit(this.max)}`.replace("-", "−");
  }

  // The nearest round value in range.
  snap(shown) {
    return Math.min(Math.max(tidy(Math.round(shown / this.step) * this.step), this.min), this.max);
  }

  // The next round value up (1) or down (-1).
  next(shown, direction) {
    const steps = tidy(shown / this.step);
    return this.snap((direction > 0 ? Math.floor(steps) + 1 : Math.ceil(steps) - 1) * this.step);
  }

  // Gives what was typed as `shown`, or an `error`. A point and a comma both mark decimals.
  parse(typed) {
    const text = typed.trim().replace("−", "-");
    const expected = { error: `${this.label} must be a ${this.whole ? "whole " : ""}number from ${this.rangeText}.` };
    if (/[.,].*[.,]/.test(text)) return { error: `${this.label} takes one decimal mark, and none for thousands.` };
    if (!/^[+-]?(\d+[.,]?\d*|[.,]\d+)$/.test(text)) return expected;
    const fits = (value) => value >= this.min && value <= this.max && (!this.whole || Number.isInteger(value));
    const [shown, thousands] = [".", ""].map((mark) => Number(text.replace(/[.,]/, mark)));
    // The page itself writes 1.125, so a point is in doubt only where 1125 would do too.
    if (/^[+-]?[1-9]\d{0,2}[.,]\d{3}$/.test(text) && (text.includes(",") || fits(thousands))) {
      return { error: `${this.label}: “${text}” could mean ${shown} or ${thousands}. Type the one that you mean.` };
    }
    return fits(shown) ? { shown } : expected;
  }
}
