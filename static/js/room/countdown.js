// Counts down what the server says is left. Only elapsed time is used, never the phone's clock.

import { $, $$, emit, on, status } from "./page.js";

const URGENT_SECONDS = 5;

let clock;
let endsAt = null;
let lastSeconds = null;

function draw() {
  const left = endsAt === null ? null : Math.max(0, endsAt - performance.now());
  const seconds = left === null ? null : Math.ceil(left / 1000);
  for (const counter of $$("[data-seconds]")) {
    if (counter.textContent !== String(seconds ?? 0)) counter.textContent = seconds ?? 0;
  }

  // Without a clock, the countdown is to when the others may stop waiting.
  const standIn = $("#stand-in");
  if (standIn) {
    const awaited = left === 0 && Number(status().turn) > 0 && $(`#who-${status().turn} .name`);
    if (awaited && standIn.hidden) standIn.querySelector("bdi").textContent = awaited.textContent;
    standIn.hidden = !awaited || !$("#away").hidden;
  }

  const whole = Number(clock?.dataset.of);
  const timed = whole ? $$(`.seat[data-at="${status()?.turn}"] .avatar, .my-turn .prompt`) : [];
  for (const dial of $$(":is(.avatar, .prompt)[data-left]")) {
    if (timed.includes(dial)) continue;
    delete dial.dataset.left;
    dial.classList.remove("urgent");
  }
  for (const dial of timed) {
    dial.dataset.left = seconds;
    dial.style.setProperty("--left", left / whole);
    dial.classList.toggle("urgent", seconds <= URGENT_SECONDS);
  }
  if (timed.length && seconds !== lastSeconds && seconds <= URGENT_SECONDS) {
    emit("last-seconds", seconds);
  }
  lastSeconds = seconds;
}

on("update", () => {
  if (clock !== $("#clock")) {
    clock = $("#clock");
    endsAt = clock.dataset.left ? performance.now() + Number(clock.dataset.left) : null;
  }
  draw();
});

setInterval(() => endsAt !== null && draw(), 100);
