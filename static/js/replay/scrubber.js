// Dragging through a hand. Only the latest place of the slider is fetched.

import { go, stage } from "./navigation.js";

const form = document.getElementById("scrubber");
const slider = form.elements.move;
let queued = false;

slider.addEventListener("input", () => {
  stage.dispatchEvent(new Event("replay:steered"));
  if (queued) return;
  queued = true;
  go(() => {
    queued = false;
    return `?${new URLSearchParams(new FormData(form))}`;
  }, "replaceState");
});

form.addEventListener("submit", (event) => event.preventDefault());

stage.addEventListener("replay:shown", () => {
  // An answer to an older place must not pull the slider from under the finger.
  if (!queued) slider.value = slider.defaultValue;
});
