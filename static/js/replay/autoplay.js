// Playing the moves one after another, at a chosen speed.

import { go, stage } from "./navigation.js";

const MOVE_MS = 1200;
const STANDINGS_MS = 3500;

const button = document.getElementById("autoplay");
const speeds = [...document.querySelectorAll("[data-speed]")];
const addressOf = (step) => document.getElementById(`step-${step}`).getAttribute("href");
const isPlaying = () => button.getAttribute("aria-pressed") === "true";
let timer;

function pause() {
  clearTimeout(timer);
  button.setAttribute("aria-pressed", "false");
}

async function advance(step) {
  await go(() => isPlaying() && addressOf(step), "replaceState");
  clearTimeout(timer);
  if (!isPlaying() || !addressOf("next")) return pause();
  const wait = document.getElementById("standings").hidden ? MOVE_MS : STANDINGS_MS;
  timer = setTimeout(advance, wait / speeds.find((speed) => !speed.hidden).dataset.speed, "next");
}

button.addEventListener("click", () => {
  if (isPlaying()) return pause();
  button.setAttribute("aria-pressed", "true");
  advance(addressOf("next") ? "next" : "first");
});

document.getElementById("speed").addEventListener("click", () => {
  const now = speeds.findIndex((speed) => !speed.hidden);
  speeds[now].hidden = true;
  speeds[(now + 1) % speeds.length].hidden = false;
});

document.addEventListener("keydown", (event) => {
  // On a focused button, and in a drawer, the space bar keeps its own meaning.
  if (event.key !== " " || event.target.closest("button, dialog[open]")) return;
  event.preventDefault();
  if (!event.repeat) button.click();
});

stage.addEventListener("replay:steered", pause);
stage.addEventListener("click", ({ target }) => target.closest("[data-open]") && pause());
document.addEventListener("visibilitychange", pause);
