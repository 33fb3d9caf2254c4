// The two plots. `trail` holds the player's recent samples, oldest first, timed by the page's clock.

const TRAIL_SECONDS = 30;
// Samples further apart than this are not joined, since nobody knows what happened between them.
const GAP_SECONDS = 1;
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

// Clears a canvas and gives a pen that measures in CSS pixels.
function penFor(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { font: "12px system-ui, sans-serif", fillStyle: colour("quiet"), lineJoin: "round" });
  return [pen, canvas.clientWidth, canvas.clientHeight];
}

// A point's third member, if true, starts a new stretch.
function stroke(pen, points, style, lineWidth) {
  pen.beginPath();
  for (const [x, y, isBreak] of points) pen[isBreak ? "moveTo" : "lineTo"](x, y);
  Object.assign(pen, { strokeStyle: colour(style), lineWidth }).stroke();
}

// The least of 1, 2, 5, 10, 20... that is no less than `value`.
function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * [1, 2, 5, 10].find((step) => step * power >= value);
}

function plotSpeed(canvas, samples, now) {
  const trail = samples.filter((sample) => sample.seconds >= now - TRAIL_SECONDS);
  const [pen, width, height] = penFor(canvas);
  const top = roundUp(Math.max(2, ...trail.map((sample) => sample.speed)));
  const y = (speed) => height - 18 - (speed / top) * (height - 36);
  const x = (sample) => width * (1 - (now - sample.seconds) / TRAIL_SECONDS);
  for (const speed of [0, top / 2, top]) {
    stroke(pen, [[0, y(speed)], [width, y(speed)]], "rule", 1);
    if (speed > 0) pen.fillText(`${speed} m/s`, 4, y(speed) - 4);
  }
  pen.fillText(`${TRAIL_SECONDS} s ago`, 4, height - 4);
  pen.fillText("now", width - 30, height - 4);
  stroke(pen, trail.map((sample) => [x(sample), y(sample.speed), sample.isAfterGap]), "accent", 2);
}

// Godot's -Z is up the page, and +X to the right.
function plotMap(canvas, trail, isLive) {
  const [pen, width, height] = penFor(canvas);
  if (trail.length === 0) return;
  const [across, down] = [0, 2].map((axis) => {
    const values = trail.map((sample) => sample.position[axis]);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    return { middle: (least + most) / 2, span: Math.max(most - least, 8) };
  });
  const scale = 0.8 * Math.min(width / across.span, height / down.span);
  const place = (x, z) => [width / 2 + (x - across.middle) * scale, height / 2 + (z - down.middle) * scale];

  const cell = roundUp(30 / scale);
  const [left, top] = place(0, 0).map((offset) => offset % (cell * scale));
  for (let x = left; x < width; x += cell * scale) stroke(pen, [[x, 0], [x, height]], "rule", 0.5);
  for (let y = top; y < height; y += cell * scale) stroke(pen, [[0, y], [width, y]], "rule", 0.5);
  pen.fillText(`${cell} m squares`, 4, height - 6);

  const path = trail.map(({ position: [x, , z], hasJumped, isAfterGap }) => [...place(x, z), hasJumped || isAfterGap]);
  stroke(pen, path, "accent", 2);
  pen.translate(...path.at(-1).slice(0, 2));
  pen.rotate(-trail.at(-1).heading);
  pen.fillStyle = colour(isLive ? "warn" : "quiet");
  pen.fill(new Path2D("M0 -10 L7 7 L0 3 L-7 7 Z"));
}

function extendTrail(trail, seconds, player, wasOffline) {
  const last = trail.at(-1);
  // A teleport is not drawn as a path.
  const moved = last ? Math.hypot(...player.position.map((value, axis) => value - last.position[axis])) : 0;
  const hasJumped = last && moved > 2 + 2 * Math.max(player.speed, last.speed) * Math.max(seconds - last.seconds, 0.1);
  const isAfterGap = wasOffline || seconds - last?.seconds > GAP_SECONDS;
  trail.push({ ...player, seconds, hasJumped, isAfterGap });
  while (trail[0].seconds < seconds - TRAIL_SECONDS || trail.length > 2000) trail.shift();
}
