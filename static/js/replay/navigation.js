// Going to a position: one request at a time, in the order asked, with the address kept in step.

import { morph } from "./morph.js";

export const stage = document.getElementById("stage");

const RETRY_MS = 1000;
let queue = Promise.resolve();
let waiting = 0;
let retry;

// `where` is asked for the address only when its turn comes, so three quick taps make three steps.
// `entry` is "pushState" or "replaceState".
export function go(where, entry) {
  waiting += 1;
  queue = queue.then(async () => {
    const address = where();
    try {
      if (address) await show(address, entry);
    } catch {
      // The browser, or the offline page, explains a failure best.
      stage.dispatchEvent(new Event("replay:steered"));
      location.assign(address);
    }
    waiting -= 1;
  });
  return queue;
}

async function show(address, entry) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(response.statusText);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  morph(stage, page.getElementById("stage"));
  remember(address, entry);
  document.title = page.title;
  stage.dispatchEvent(new Event("replay:shown"));
}

function remember(address, entry) {
  clearTimeout(retry);
  try {
    if (new URL(address, location).href === location.href) return;
    // For back.js.
    const steps = history.state?.steps + Number(entry === "pushState");
    history[entry]({ ...history.state, steps }, "", address);
  } catch {
    // Safari limits how often the history may change.
    retry = setTimeout(remember, RETRY_MS, address, entry);
  }
}

let keyHeld = false;
for (const type of ["keydown", "keyup", "pointerdown"]) {
  document.addEventListener(type, (event) => (keyHeld = Boolean(event.repeat)), { capture: true });
}

stage.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="?"]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  link.closest("dialog[open]")?.close();
  stage.dispatchEvent(new Event("replay:steered"));
  // A held key is a kind of playing: it stops when let go, and leaves one history entry.
  if (keyHeld && waiting) return;
  const { id, href } = link;
  const where = () => (id ? document.getElementById(id)?.getAttribute("href") : href);
  go(where, keyHeld ? "replaceState" : "pushState");
});

window.addEventListener("popstate", () => {
  const { href } = location;
  clearTimeout(retry);
  stage.dispatchEvent(new Event("replay:steered"));
  // Replacing puts the address right again if a step was still on its way.
  go(() => href, "replaceState");
});
