// Keeps the socket alive. htmx waits up to a minute to reconnect and cannot tell a silent line
// from a quiet one, so the timing is done here.

import { reachable } from "../site.js";
import { $, emit } from "./page.js";

const SILENCE_MS = 4000; // The server is never quiet for more than 2.5 s.
const PROBE_EVERY_MS = 1000;
const NEVER = 2 ** 31 - 1;

let socket;
let wrapper;
let heardAt = 0;
let triedAt = 0;
let probedAt = 0;
let answeredAt = 0;
let lost = false;
let tries = 1;
let focusedId = "";

htmx.config.wsReconnectDelay = () => NEVER;
htmx.createWebSocket = (url) => {
  triedAt = Date.now();
  tries += 1;
  // htmx is giving the buttons their handlers right now.
  $("#room").dataset.ready = "";
  socket = new WebSocket(`${url}&stage=${$("#stage").dataset.stage}`);
  return socket;
};

/** Says whether it went, which on a silently dead line does not mean that it arrives. */
export function send(message) {
  const open = socket?.readyState === WebSocket.OPEN;
  if (open) socket.send(JSON.stringify(message));
  return open;
}

const isGone = () => $("#stage").dataset.stage === "gone";

function reconnect() {
  socket.close();
  wrapper?.reconnect();
}

// Firefox holds each socket back for longer after one has failed, up to a minute. So after two
// failures, the next waits for plain requests to show that the server is there.
async function probe() {
  probedAt = Date.now();
  if (await reachable()) answeredAt = Date.now();
}

function watch() {
  if (!socket || isGone()) return;
  const now = Date.now();
  if (socket.readyState === WebSocket.OPEN) {
    if (now - heardAt > SILENCE_MS) {
      lost = true;
      reconnect();
    }
  } else if (socket.readyState === WebSocket.CONNECTING) {
    // Each try waits longer than the last, or a slow line would never get through.
    if (now - triedAt > 1400 * 1.5 ** Math.min(tries, 6)) socket.close();
  } else {
    lost = true;
    const hopeful = tries < 2 || answeredAt > triedAt;
    if (hopeful && now - triedAt > 350 * 2 ** Math.min(tries, 4)) reconnect();
  }
  if (lost && tries > 0 && now - Math.max(probedAt, triedAt) > PROBE_EVERY_MS) probe();
  show();
}

function show() {
  $("#offline").hidden = !lost || isGone();
  $("#room").toggleAttribute("data-connected", !lost && heardAt > 0);
}

function wake() {
  if (document.hidden || !wrapper || isGone()) return;
  if (socket.readyState !== WebSocket.OPEN) {
    tries = 0;
    reconnect();
  }
  watch();
}

setInterval(watch, 200);
window.addEventListener("online", wake);
window.addEventListener("pageshow", wake);
document.addEventListener("visibilitychange", wake);
// A page that the browser keeps for Back must not count as being at the table.
window.addEventListener("pagehide", () => socket?.close());
window.addEventListener("offline", () => socket?.close());

document.addEventListener("htmx:wsOpen", ({ detail }) => {
  wrapper = detail.socketWrapper;
  heardAt = Date.now();
  lost = false;
  tries = 0;
  show();
  emit("open");
});

document.addEventListener("htmx:wsClose", ({ detail }) => {
  wrapper = detail.socketWrapper;
});

document.addEventListener("htmx:wsBeforeMessage", (event) => {
  heardAt = Date.now();
  const comment = /^<!--(\d*)-->$/.exec(event.detail.message);
  if (comment) {
    event.preventDefault();
    if (comment[1]) emit("receipt", Number(comment[1]));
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
