// Among friends: saving one's name, the host's swaps, and the offer of a slower clock.

import "../copying.js";
import "../zone.js";
import { $, $$, on, status } from "./page.js";

// Leaving the field saves it, so it is done before an invitation goes out.
const rename = () => htmx.trigger("#rename", "submit");
document.addEventListener("change", ({ target }) => target.id === "new-name" && rename());
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.target.id !== "new-name") return;
  event.preventDefault();
  event.target.blur();
});

// A namesake at the table gives it a number.
document.addEventListener("htmx:afterSwap", ({ target }) => {
  const saved = target.id === "name-result" && target.firstElementChild.dataset.name;
  if (saved && document.activeElement !== $("#new-name")) $("#new-name").value = saved;
});

let swapping = {};
let declinedIn;

/** Each button of the drawer names a person and the seat that they are to have. */
function aim() {
  const { who, fromSeat } = swapping;
  for (const button of $$("#places button")) {
    const { who: player, toSeat } = button.dataset;
    const toBench = player && !toSeat;
    const fields = toBench ? { player, seat: fromSeat } : { player: who, seat: toSeat };
    button.hidden = player === who || (!toSeat && !toBench === !!fromSeat);
    button.setAttribute("hx-vals", JSON.stringify({ action: "place", ...fields }));
  }
}

document.addEventListener("click", ({ target }) => {
  const asked = target.closest('[data-open="placing"]');
  if (asked) {
    swapping = { ...asked.dataset };
    $("#placing-title").textContent = asked.getAttribute("aria-label");
    aim();
  }
  // These rearrange their drawer, where a second tap would then hit something else.
  target.closest("#places button, #slow-down, #bench [ws-send]")?.closest("dialog")?.close();
  if (target.closest('[data-action="keep-clock"]')) declinedIn = status()?.game;
  update();
});

function update() {
  if ($("#placing[open]")) aim();
  const game = status()?.game;
  document.body.classList.toggle("may-relax", !!game && game !== declinedIn);
  if ($("#stage").dataset.stage === "gone") $("#door").hidden = true;
  document.body.classList.toggle("at-door", !$("#door").hidden);
  document.body.style.setProperty("--door", `${$("#join").offsetHeight}px`);
}

addEventListener("resize", update);

on("update", update);
update();
