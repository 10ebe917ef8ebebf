// An exercise's page. The server keeps nothing, so this remembers the trail of moves that it writes
// into the coach's line, and each new socket is given it as the page's stage.

import { $, $$, DOUBLE_TAP_MS, keep, on, recall } from "./room/page.js";

const stage = $("#stage");
const { game } = stage.dataset;
let shown = $("#coach");
let endedAt = 0;

const kept = recall("exercise");
if (kept?.game === game) stage.dataset.stage = kept.trail;

function offer(mood) {
  for (const onward of $$(".onward")) onward.hidden = onward.dataset.after !== mood;
  const onward = $(".onward:not([hidden])");
  document.body.classList.toggle("exercised", !!onward);
  $("#status").hidden = !!onward;
  if (onward) endedAt = performance.now();
  onward?.querySelector(".primary")?.focus();
  return onward;
}

// One that only shows an answer is over from the start.
offer(shown.dataset.mood);

on("update", () => {
  const coach = $("#coach");
  if (!coach || coach === shown) return;
  const { mood, trail, tries } = coach.dataset;
  if (mood === "objecting" && tries !== shown.dataset.tries) {
    for (const card of $$('#hand [aria-pressed="true"]')) card.click();
  }
  shown = coach;
  stage.dataset.stage = trail;
  // One that is over starts afresh the next time.
  if (offer(mood)) keep("exercise", null);
  else if (trail) keep("exercise", { game, trail });
});

// Next appears where Play was, so the second half of a double tap would skip the coach's answer.
stage.addEventListener(
  "click",
  (event) => {
    if (!event.target.closest(".onward") || event.timeStamp - endedAt > DOUBLE_TAP_MS) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);
