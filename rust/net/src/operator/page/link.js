// The socket to the game, which is opened again whenever it is lost.

const RETRY_MS = 1000;
// A game that hangs, a headset that sleeps and a phone out of range all leave the socket open.
const STALE_MS = 2000;
const ABANDON_MS = 10000;

class Link {
  #socket;
  #timers = [];
  #lastId = 0;
  #awaited = new Map();

  // `handlers` has one function for each type of message, and `offline`, which may be given the game's reason.
  constructor(handlers) {
    this.handlers = handlers;
  }

  open() {
    this.#socket = new WebSocket(`ws://${location.host}/live${location.search}`);
    this.#socket.onclose = () => this.#reopen();
    this.#socket.onmessage = (event) => {
      const message = JSON.parse(event.data);
      if (message.type === "status") this.#watchForSilence();
      this.handlers[message.type](message);
      this.#awaited.get(message.id)?.(message);
      this.#awaited.delete(message.id);
    };
    this.#watchForSilence();
  }

  // Returns whether it was sent.
  send(command, onAnswer) {
    if (this.#socket.readyState !== WebSocket.OPEN) return false;
    this.#awaited.set(++this.#lastId, onAnswer);
    this.#socket.send(JSON.stringify({ ...command, id: this.#lastId }));
    return true;
  }

  #watchForSilence() {
    this.#timers.forEach(clearTimeout);
    this.#timers = [setTimeout(() => this.handlers.offline(), STALE_MS), setTimeout(() => this.#reopen(), ABANDON_MS)];
  }

  async #reopen() {
    this.#timers.forEach(clearTimeout);
    this.#awaited.clear();
    Object.assign(this.#socket, { onclose: null, onmessage: null }).close();
    this.handlers.offline();
    // A browser does not say why a socket was refused, so ask.
    const asked = fetch(`/check${location.search}`, { signal: AbortSignal.timeout?.(STALE_MS) });
    this.handlers.offline(await asked.then((reply) => reply.text()).catch(() => ""));
    setTimeout(() => this.open(), RETRY_MS);
  }
}
