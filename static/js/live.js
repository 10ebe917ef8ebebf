// The site's socket, on every page but a room's. Each element that it sends replaces its namesake,
// unless a listener for "push" places it by itself.

import { reachable, reload } from "./site.js";

const SILENCE_MS = 75_000; // The server is never quiet for more than 50 s.
const NOBODY = 4401;
const OUTDATED = 4426;
const { dataset } = document.querySelector("[data-socket]");
let socket;
let timer;
let failures = 0;
let edited = false;

function close() {
  clearTimeout(timer);
  if (socket) socket.onclose = null;
  socket?.close();
  socket = null;
}

function later(work, ms) {
  clearTimeout(timer);
  timer = setTimeout(work, ms);
}

// After a restart, pages come back one by one.
function retry() {
  noteLine(false);
  later(reopen, 500 * 2 ** Math.min(failures++, 5) * (1 + Math.random()));
}

const noteLine = (up) => document.documentElement.classList.toggle("unheard", !up);

// Firefox holds back sockets that follow failed ones, a table's too.
const reopen = async () => ((await reachable()) ? open() : retry());

function open() {
  close();
  if (document.hidden) return;
  socket = new WebSocket(location.origin.replace("http", "ws") + dataset.socket);
  later(reopen, SILENCE_MS);
  socket.onmessage = ({ data }) => {
    later(reopen, SILENCE_MS);
    noteLine(true);
    show(data);
  };
  socket.onclose = ({ code }) => {
    close();
    if (code === OUTDATED) later(upgrade, 2000 + 8000 * Math.random());
    else if (code !== NOBODY) retry();
  };
}

// That would lose what was typed, or a form's answer.
const upgrade = () => "reloads" in dataset && !edited && reload();

function show(html) {
  const parsed = Object.assign(document.createElement("template"), { innerHTML: html });
  for (const fresh of [...parsed.content.children]) {
    failures = 0;
    const old = document.getElementById(fresh.id);
    const push = new CustomEvent("push", { detail: fresh, bubbles: true, cancelable: true });
    if (old?.dispatchEvent(push) && !old.isEqualNode(fresh)) old.replaceWith(fresh);
  }
  document.dispatchEvent(new Event("pushed"));
}

if ("opens" in dataset) open();
document.addEventListener("input", () => (edited = true));
// They may have sat down in another tab or window.
document.addEventListener("visibilitychange", open);
window.addEventListener("focus", () => socket?.readyState !== WebSocket.CONNECTING && open());
window.addEventListener("online", open);
window.addEventListener("offline", () => noteLine(false));
window.addEventListener("pageshow", ({ persisted }) => persisted && open());
window.addEventListener("pagehide", close);
