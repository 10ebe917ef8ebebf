// Marks <body> with what the page holds, for style sheets that may not use :has(), and keeps the
// screen awake during a game.

import { $, on, status } from "./page.js";

const MARKS = {
  "at-table": ".table",
  "my-turn": '#status[data-my-turn="true"]',
  giving: '#status[data-prompt^="give"]',
  stuck: '#status[data-prompt="stuck"]',
  partnered: ".partner",
  fifteen: "#hand > :nth-child(15)",
  "of-few": ".few",
  "of-three": ".for-three",
  refused: '#verdict[data-ok="false"]',
  "stood-in": "#away:not([hidden])",
  scored: "#standings:not([hidden])",
  ended: "#after[data-ended]",
  sanctioned: "#sanction .button",
  "chat-empty": "#chat-log:empty",
  "chat-barred": '#chat [data-may="nothing"]',
  "chat-refused": "#chat-result:not(:empty)",
  "chat-phrases": '#chat [data-why="phrases_for_guests"]',
};

let lock = null;

// The browser drops the lock when the page is hidden, and may refuse it, as on a low battery.
function keepAwake() {
  const wanted = !document.hidden && status() && status().phase !== "over";
  if (wanted) {
    lock ??= navigator.wakeLock?.request("screen").catch(() => {});
  } else {
    lock?.then((held) => held?.release());
    lock = null;
  }
}

on("update", () => {
  const { classList, dataset } = document.body;
  for (const [mark, selector] of Object.entries(MARKS)) classList.toggle(mark, !!$(selector));
  dataset.toMove = status()?.turn ?? "";
  keepAwake();
});

document.addEventListener("visibilitychange", keepAwake);

// Safari grants it only to a page that has been touched.
document.addEventListener("click", async () => {
  if (lock && !(await lock)) lock = null;
  keepAwake();
});
