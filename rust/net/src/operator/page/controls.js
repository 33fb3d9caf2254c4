// Controls made from the game's description of its values.

const stepperFor = (knob, scale) => (direction) => {
  knob.set(scale.toGame(scale.next(scale.fromGame(knob.target), direction)));
};

// A slider between two step buttons.
function sliderFor(knob, scale, id) {
  const slider = element("input", { id, type: "range", min: scale.min, max: scale.max, step: "any", ariaLabel: scale.label });
  const track = element("div", { className: "track" }, slider);
  const moveTo = (shown) => knob.set(scale.toGame(scale.snap(shown)));
  const step = stepperFor(knob, scale);
  onSidewaysDrag(track, slider, moveTo);
  onStep(slider, track, step);
  // Only a screen reader moves the slider itself.
  slider.oninput = () => step(Math.sign(slider.valueAsNumber - scale.fromGame(knob.target)));
  knob.views.push(() => (slider.value = scale.fromGame(knob.target)));
  const button = (word, sign, direction) =>
    element("button", { id: `${id}-${word}`, ariaLabel: `${scale.label}: ${word}`, onclick: () => step(direction) }, sign);
  return element("div", { className: "slider" }, button("less", "−", -1), track, button("more", "+", 1));
}

// A box of type "number" would read "1,5" as 15. A phone's decimal pad may have no minus sign.
function boxFor(knob, scale, error) {
  const inputMode = scale.min < 0 ? "text" : "decimal";
  const box = element("input", { type: "text", inputMode, autocomplete: "off", enterKeyHint: "done" });
  box.setAttribute("aria-describedby", error.id);
  let isEdited = false;
  const complain = (text = "") => {
    showIfAny(error, text);
    box.ariaInvalid = Boolean(text);
  };
  const commit = () => {
    if (!isEdited) return;
    const { shown, error } = scale.parse(box.value);
    if (error) complain(error);
    else knob.set(scale.toGame(shown));
  };
  box.oninput = () => {
    isEdited = true;
    if (!scale.parse(box.value).error) complain();
  };
  box.onblur = commit;
  box.onkeydown = ({ key }) => {
    if (key === "Enter") commit();
    if (key === "Escape") knob.discardEdits();
  };
  onStep(box, box, (direction) => {
    commit();
    stepperFor(knob, scale)(direction);
  });
  knob.views.push((isOperators) => {
    if (isEdited && !isOperators) return;
    isEdited = false;
    complain();
    update(box, { value: `${scale.fromGame(knob.target)}` });
  });
  return box;
}

function choiceFor(knob) {
  const { choices } = knob.description;
  const [input, property] = choices
    ? [element("select", {}, ...choices.map((name) => element("option", {}, name))), "value"]
    : [element("input", { type: "checkbox" }), "checked"];
  input.onchange = () => knob.set(input[property]);
  knob.views.push(() => (input[property] = knob.target));
  return input;
}

// It is always there, so that nothing moves under a finger when a value first changes.
function undoButtonFor(knob, id, inWords) {
  const button = element("button", { id, className: "undo", onclick: () => knob.undo() });
  knob.views.push(() => {
    const disabled = knob.target === knob.original;
    update(button, { disabled, textContent: disabled ? "Unchanged" : `Back to ${inWords(knob.original)}` });
  });
  return button;
}

function rowFor(knob) {
  const { name, help, unit, range } = knob.description;
  const label = name === "walk_gain" ? "Walking speed (walk gain)" : capitalised(knob.description.label);
  const scale = range && new Scale({ ...knob.description, label });
  const inWords = (value) => (scale ? scale.withUnit(scale.fromGame(value)) : ({ true: "on", false: "off" }[value] ?? value));
  const error = element("p", { id: `error-${name}`, className: "error", role: "alert", hidden: true });
  const input = Object.assign(scale ? boxFor(knob, scale, error) : choiceFor(knob), { id: `knob-${name}` });
  const title = element("label", { htmlFor: input.id }, label, " ", element("span", { className: "unit" }, unit));
  const note = element("span", { id: `range-${name}`, className: "help" });
  knob.views.push(() => {
    const easing = scale && knob.present !== knob.target ? ` · now ${tidy(Number(scale.fromGame(knob.present).toPrecision(3)))}` : "";
    update(note, { textContent: scale ? scale.rangeText + easing : "" });
  });
  const row = element(
    "div",
    { className: "knob" },
    element("div", { className: "line" }, title, input),
    error,
    element("p", { className: "help" }, help),
    scale ? sliderFor(knob, scale, `slider-${name}`) : "",
    element("div", { className: "line" }, note, undoButtonFor(knob, `undo-${name}`, inWords)),
  );
  row.dataset.words = `${name} ${label} ${help}`.toLowerCase();
  return row;
}

// The large slider, which shows the walk gain a hundredfold.
function buildWalk(knob) {
  const scale = new Scale({ ...knob.description, label: "Walking speed" }, 100);
  const signed = (gain) => (gain > 0 ? "+" : "") + scale.withUnit(Math.round(scale.fromGame(gain)));
  byId("walk-slider").replaceChildren(sliderFor(knob, scale, "walk"));
  byId("walk-undo").replaceWith(undoButtonFor(knob, "walk-undo", signed));
  byId("walk-natural").onclick = () => knob.set(0);
  knob.views.push(() => {
    const stride = 1 + knob.present;
    setText("walk-value", signed(knob.target));
    setText("walk-meaning", `Steps × ${Math.abs(stride).toFixed(2)}${stride < 0 ? ", reversed" : ""}`);
    byId("walk-value").classList.toggle("reversed", knob.target < -1);
  });
}

function buildControls(knobs) {
  let group;
  for (const part of ["settings", "tuning"]) byId(part).replaceChildren();
  for (const knob of knobs) {
    const { group: heading, part, name } = knob.description;
    if (heading) {
      group = element("fieldset", { className: "needs-consent", disabled: true });
      byId(part).append(element("details", { className: "group" }, element("summary", {}, heading), group));
    }
    group.append(rowFor(knob));
    if (name === "walk_gain") buildWalk(knob);
  }
}

// Shows the rows that have every word, in any order.
function filterControls(text) {
  const words = text.toLowerCase().match(/[^\s-]+/g) ?? [];
  for (const row of document.querySelectorAll(".knob")) row.hidden = !words.every((word) => row.dataset.words.includes(word));
  for (const group of document.querySelectorAll(".group")) {
    group.hidden = !group.querySelector(".knob:not([hidden])");
    group.open = words.length > 0;
  }
  byId("no-match").hidden = Boolean(document.querySelector(".knob:not([hidden])"));
}
