// What the game says, and the fixed parts of the page.

const NO_WORD = "No word from the game. Trying again…";
const NO_CONSENT = "Watching only. The player must turn on “Allow remote changes” in the Remote tab of the game's menu.";

const trail = [];
const seconds = () => performance.now() / 1000;
// `status` is the last one heard, and is stale unless `isLive`.
let status, values, schema, heardAt, answerTimer;
let knobs = [], altered = {}, refusal = "", isLive = false, isDrawDue = false;

function showControls() {
  const [player, isAllowed] = [isLive && status.player, isLive && status.allowed];
  showIfAny(byId("notice"), isLive ? (isAllowed ? "" : NO_CONSENT) : refusal || NO_WORD);
  for (const group of document.querySelectorAll(".needs-consent")) {
    update(group, { disabled: !isAllowed || (!player && byId("tuning").contains(group)) });
  }
  const count = Object.values(altered).filter(({ target, original }) => target !== original).length;
  const textContent = `Undo all remote changes${count ? ` (${count})` : ""}`;
  update(byId("undo-all"), { textContent, disabled: !isAllowed || count === 0 });
  update(byId("save"), { disabled: !player });
  // Two buttons, so that a second tap, or one in another tab, can't reverse the first.
  update(byId("record"), { disabled: !player || !isAllowed || player.recording });
  update(byId("stop"), { disabled: !player?.recording });
}

function showReadings() {
  setText("link", isLive ? "Live" : "Offline");
  document.body.classList.toggle("stale", !isLive);
  if (!status) return;
  const { player, title } = status;
  showIfAny(byId("stale"), isLive ? "" : `Stale: readings are from ${Math.round(seconds() - heardAt)} s ago`);
  setText("title", title);
  update(document, { title });
  setText("state", player ? player.state.replace("_", "-") : "No player");
  setText("speed", player ? `${player.speed.toFixed(1)} m/s` : "");
  setText("position", player ? player.position.map((value, axis) => `${"xyz"[axis]} ${value.toFixed(1)}`).join(", ") : "");
  const file = player?.recording_file;
  setText("recording", player?.recording ? `Recording${file ? ` to ${file}` : ""}` : "Not recording");
  byId("recording").classList.toggle("on", Boolean(player?.recording));
  if (!isDrawDue) requestAnimationFrame(draw);
  isDrawDue = true;
}

function draw() {
  isDrawDue = false;
  plotSpeed(byId("speed-plot"), trail, seconds());
  plotMap(byId("map-plot"), trail, isLive);
}

function tell(text, ok) {
  showIfAny(byId("answer"), capitalised(text));
  byId("answer").className = ok ? "" : "bad";
  clearTimeout(answerTimer);
  answerTimer = setTimeout(() => tell("", true), 6000);
}

function downloadFor({ name, kind, bytes }) {
  const size = bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
  const link = element("a", { href: `/files/${name}${location.search}`, download: name, className: kind }, name);
  return element("li", { className: "line" }, link, element("span", { className: "help" }, size));
}

const link = new Link({
  schema(message) {
    // Building the same controls again would close their groups and lose the operator's place.
    if (schema === JSON.stringify(message)) return;
    schema = JSON.stringify(message);
    knobs = message.knobs.map((description) => new Knob(description, link));
    buildControls(knobs);
    filterControls(byId("search").value);
  },
  status(message) {
    if (message.status.player) extendTrail(trail, seconds(), message.status.player, !isLive);
    ({ status, altered } = message);
    [values, heardAt, isLive, refusal] = [message.values ?? values, seconds(), true, ""];
    for (const knob of knobs) knob.hear(values[knob.description.name], altered[knob.description.name]);
    showControls();
    showReadings();
  },
  files({ files }) {
    byId("files").replaceChildren(...files.map(downloadFor));
  },
  answer({ ok, text }) {
    // A success clears the last refusal. What it did shows in the status.
    tell(ok ? "" : text, ok);
  },
  offline(reason = refusal) {
    [isLive, refusal] = [false, reason];
    showControls();
    showReadings();
  },
});

function save() {
  // Not every browser takes the focus from a box when a button is tapped, and leaving the box sends its value.
  document.activeElement.blur();
  const error = byId("tuning").querySelector(".error:not([hidden])");
  if (error) return tell(`Not saved. ${error.textContent}`, false);
  link.send({ do: "save_tuning" }, ({ ok, text }) => ok && tell(`${text}. It is under Downloads.`, true));
}

onSingleTap(byId("save"), save);
onSingleTap(byId("record"), () => link.send({ do: "start_recording" }));
onSingleTap(byId("stop"), () => link.send({ do: "stop_recording" }));
byId("undo-all").onclick = () => {
  for (const knob of knobs) knob.discardEdits();
  link.send({ do: "undo_all" });
};
byId("search").oninput = (event) => filterControls(event.target.value);
byId("answer").onclick = () => tell("", true);
// Time passes without the game too: the readings age, and the plot's gap grows.
setInterval(() => status && !isLive && showReadings(), 250);
link.open();
