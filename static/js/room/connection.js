// Keeps the socket alive. htmx waits up to a minute to reconnect and cannot tell a silent line
// from a quiet one, so the timing is done here.

import { $, emit } from "./page.js";

const SILENCE_MS = 4000; // The server is never quiet for more than 2.5 s.
const EAGER_FOR_MS = 30_000;
const NEVER = 2 ** 31 - 1;

let socket;
let wrapper;
let heardAt = 0;
let triedAt = 0;
let lostAt = null;
let handshakeMs = 0;
let focusedId = "";

htmx.config.wsReconnectDelay = () => NEVER;
htmx.createWebSocket = (url) => {
  triedAt = Date.now();
  socket = new WebSocket(`${url}&stage=${$("#stage").dataset.stage}`);
  return socket;
};

/** Send something that is worthless later, and so is never queued. Says whether it went. */
export function send(message) {
  const open = socket?.readyState === WebSocket.OPEN;
  if (open) socket.send(JSON.stringify(message));
  return open;
}

const isGone = () => $("#stage").dataset.stage === "gone";

function reconnect() {
  if (isGone()) return;
  socket.close();
  wrapper?.reconnect();
}

function lose() {
  lostAt ??= Date.now();
}

function watch() {
  if (!socket) return;
  const now = Date.now();
  const patient = lostAt !== null && now - lostAt > EAGER_FOR_MS;
  if (socket.readyState === WebSocket.OPEN) {
    if (now - heardAt > SILENCE_MS) {
      lose();
      reconnect();
    }
  } else if (socket.readyState === WebSocket.CONNECTING) {
    const limit = patient || !wrapper ? 5000 : Math.max(1400, 3 * handshakeMs);
    if (now - triedAt > limit) reconnect();
  } else {
    lose();
    if (now - triedAt > (patient ? 1500 : 700)) reconnect();
  }
  show();
}

function show() {
  $("#offline").hidden = lostAt === null || isGone();
  $("#room").toggleAttribute("data-connected", lostAt === null && heardAt > 0);
}

function wake() {
  if (document.hidden || !wrapper) return;
  if (socket.readyState !== WebSocket.OPEN) reconnect();
  watch();
}

setInterval(watch, 200);
window.addEventListener("online", wake);
window.addEventListener("pageshow", wake);
document.addEventListener("visibilitychange", wake);
window.addEventListener("offline", () => {
  lose();
  if (socket) reconnect();
});

document.addEventListener("htmx:wsOpen", ({ detail }) => {
  wrapper = detail.socketWrapper;
  heardAt = Date.now();
  handshakeMs = heardAt - triedAt;
  lostAt = null;
  show();
  emit("open");
});

document.addEventListener("htmx:wsClose", ({ detail }) => {
  wrapper = detail.socketWrapper;
});

document.addEventListener("htmx:wsBeforeMessage", (event) => {
  heardAt = Date.now();
  if (event.detail.message.startsWith("<!--")) {
    event.preventDefault();
  } else {
    focusedId = document.activeElement?.id;
    emit("before-update");
  }
});

// A snapshot mostly repeats the page. Leaving those parts alone keeps focus, and taps under way.
document.addEventListener("htmx:oobBeforeSwap", ({ detail }) => {
  const fresh = detail.fragment.firstElementChild;
  const isEvent = fresh.matches("#notice, #clock, #hint, #chat-result");
  if (!isEvent && fresh.isEqualNode(detail.target)) detail.shouldSwap = false;
});

document.addEventListener("htmx:wsAfterMessage", () => {
  if (focusedId && document.activeElement === document.body) {
    document.getElementById(focusedId)?.focus({ preventScroll: true });
  }
  if (isGone()) $("dialog[open]")?.close();
  emit("update");
});

// htmx adds request headers that a socket has no use for.
document.addEventListener("htmx:wsConfigSend", ({ detail }) => {
  detail.headers = undefined;
});
