// The ways of moving a number. Scrolling past a control, or tapping it, must never be one of them.

const SLOP_PIXELS = 10;
const WHEEL_PIXELS_A_STEP = 50;

// A browser's own slider jumps to wherever a finger lands, so `track` takes the pointer instead of the slider in it.
// A drag moves the value from where it was, by as much as the pointer has moved.
function onSidewaysDrag(track, slider, moveTo) {
  let drag;
  track.onpointerdown = (event) => {
    if (!event.isPrimary || event.button !== 0 || slider.matches(":disabled")) return;
    drag = { id: event.pointerId, x: event.clientX, y: event.clientY };
    track.setPointerCapture(event.pointerId);
    if (event.pointerType !== "mouse") return;
    event.preventDefault();
    slider.focus({ preventScroll: true });
  };
  track.onpointermove = (event) => {
    if (slider.matches(":disabled")) drag = undefined;
    if (event.pointerId !== drag?.id) return;
    const [across, down] = [event.clientX - drag.x, event.clientY - drag.y];
    if (drag.from !== undefined) {
      moveTo(drag.from + (across / track.clientWidth) * (slider.max - slider.min));
    } else if (Math.hypot(across, down) > SLOP_PIXELS) {
      const isSideways = Math.abs(across) > 2 * Math.abs(down);
      drag = isSideways ? { ...drag, x: event.clientX, from: slider.valueAsNumber } : undefined;
    }
  };
  track.onpointerup = track.onpointercancel = () => (drag = undefined);
}

// Calls `step` with 1 or -1. The wheel counts only over an input that has the focus, and otherwise scrolls.
function onStep(input, area, step) {
  const isSlider = input.type === "range";
  // A slider's own Home key would leap to its limit.
  const sliderKeys = { ArrowRight: 1, ArrowLeft: -1, Home: 0, End: 0, PageUp: 0, PageDown: 0 };
  const keys = { ArrowUp: 1, ArrowDown: -1, ...(isSlider && sliderKeys) };
  input.addEventListener("keydown", (event) => {
    if (!(event.key in keys)) return;
    event.preventDefault();
    if (keys[event.key]) step(keys[event.key]);
  });
  let rolled = 0;
  const roll = (event) => {
    if (document.activeElement !== input || event.ctrlKey) return;
    event.preventDefault();
    // A touchpad sends many small amounts, and a wheel one for each notch.
    rolled += event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * WHEEL_PIXELS_A_STEP;
    if (Math.abs(rolled) < WHEEL_PIXELS_A_STEP) return;
    step(-Math.sign(rolled));
    rolled = 0;
  };
  area.addEventListener("wheel", roll, { passive: false });
}
