// Asks the server about the selection, for hints and for the earlier plays.

import { send } from "./connection.js";
import { cards, isSelected, select, selection } from "./hand.js";
import { $, on } from "./page.js";

let shownHint;

const askAboutSelection = () => send({ action: "select", cards: selection() });

on("selection", askAboutSelection);

// A new socket knows nothing of what the last one was told.
on("open", () => {
  if (selection().length) askAboutSelection();
  if ($("#earlier")?.open) send({ action: "show-plays" });
});

document.addEventListener("click", ({ target }) => {
  if (target.closest('[data-action="hint"]')) send({ action: "hint" });
  if (target.closest('[data-open="earlier"]')) send({ action: "show-plays" });
});

document.addEventListener(
  "close",
  ({ target }) => {
    if (target.id === "earlier") send({ action: "hide-plays" });
  },
  { capture: true },
);

on("update", () => {
  const hint = $("#hint");
  if (hint !== shownHint && hint?.hasAttribute("data-cards")) {
    select(hint.dataset.cards.split(" "));
    // After H, Enter must play, whichever button had the focus before.
    if (!$('[data-action="hint"]:focus')) cards().find(isSelected)?.focus();
  }
  shownHint = hint;
});
