// Asks the server about the selection, for hints and for the earlier plays.

import { send } from "./connection.js";
import { cards, isSelected, select, selection } from "./hand.js";
import { $, isInSight, on } from "./page.js";

let shownHint;
let listing = null;

const askAboutSelection = () => send({ action: "select", cards: selection() });

on("selection", askAboutSelection);

// The list is in sight in its drawer, or beside a wide table.
function askAboutPlays() {
  const wanted = isInSight($("#plays")) ? $("#plays").parentNode : null;
  if (wanted !== listing && send({ action: wanted ? "show-plays" : "hide-plays" }))
    listing = wanted;
}

// A new socket knows nothing of what the last one was told.
on("open", () => {
  if (selection().length) askAboutSelection();
  listing = null;
  askAboutPlays();
});

document.addEventListener("click", ({ target }) => {
  if (target.closest('[data-action="hint"]')) send({ action: "hint" });
  askAboutPlays();
});

document.addEventListener("close", askAboutPlays, { capture: true });
addEventListener("resize", askAboutPlays);

// A panel that lies open beside the table is not opened again, but gets the focus.
document.addEventListener(
  "click",
  (event) => {
    const panel = document.getElementById(event.target.closest("[data-open]")?.dataset.open);
    if (!isInSight(panel) || panel.open) return;
    event.stopPropagation();
    (panel.querySelector("input") ?? panel.querySelector("[tabindex]")).focus();
  },
  { capture: true },
);

on("update", () => {
  askAboutPlays();
  const hint = $("#hint");
  if (hint !== shownHint && hint?.hasAttribute("data-cards")) {
    select(hint.dataset.cards.split(" "));
    // After H, Enter must play, whichever button had the focus before.
    if (!$('[data-action="hint"]:focus')) cards().find(isSelected)?.focus();
  }
  shownHint = hint;
});
