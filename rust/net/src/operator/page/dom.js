// Making and updating elements. Text from the game only ever becomes a text node.

const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Writes only what differs, since the page is refreshed 20 times a second.
function update(target, properties) {
  for (const [name, value] of Object.entries(properties)) if (target[name] !== value) target[name] = value;
}

const setText = (id, textContent) => update(byId(id), { textContent });
const showIfAny = (target, textContent) => update(target, { textContent, hidden: !textContent });
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

// A double tap counts as one.
function onSingleTap(button, act) {
  let last = -Infinity;
  button.onclick = () => {
    if (performance.now() - last < 700) return;
    last = performance.now();
    act();
  };
}
