// A tournament's page and its projector: the countdown, and the viewer's own lines.

let clock;
let endsAt = 0;

/** The server sends the time left, so the phone's clock does not matter. */
function countDown() {
  const sent = document.getElementById("clock");
  if (sent !== clock) {
    clock = sent;
    endsAt = Date.now() + Number(sent?.dataset.left ?? 0);
  }
  const seconds = Math.ceil(Math.max(0, endsAt - Date.now()) / 1000);
  const text = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  for (const counter of document.querySelectorAll("[data-countdown]")) {
    if (counter.textContent !== text) counter.textContent = text;
  }
}

/** The lists are the same for every viewer. */
function markOwn() {
  const entry = document.getElementById("own")?.dataset.entry;
  for (const line of document.querySelectorAll("#tournament [data-key]")) {
    line.classList.toggle("mine", line.dataset.key === entry);
  }
}

function update() {
  countDown();
  markOwn();
}

update();
setInterval(countDown, 250);
document.addEventListener("pushed", update);

// A phone that has gone to sleep is not taken to its table. The browser may refuse.
const keepAwake = () => {
  const waits = document.querySelector('#head:not([data-phase="ended"]) ~ [data-entered], .reel');
  if (waits && !document.hidden) navigator.wakeLock?.request("screen").catch(() => {});
};

keepAwake();
document.addEventListener("visibilitychange", keepAwake);
