// Tips for first-timers in practice, each shown once, at the moment it applies.

import { $, $$, keep, on, preferences, recall, status } from "./page.js";

let current = null;
let shownAt;

function show(tip) {
  current = tip;
  for (const other of $$("#tips p")) other.hidden = other !== tip;
  $("#tips").hidden = !tip;
  document.body.classList.toggle("tipped", !!tip);
}

function dismiss() {
  keep("tips", [...(recall("tips") ?? []), current.dataset.tip]);
  show(null);
}

on("update", () => {
  if (!$("#tips")) return;
  const { seq, myTurn } = status();
  if (seq === shownAt) return;
  // A tip that came up during the bots' quick moves stays until the player has made theirs.
  if (current?.isConnected && !current.dataset.answered) {
    if (myTurn) current.dataset.answered = "next";
    shownAt = seq;
    return;
  }
  if (current) dismiss();
  shownAt = seq;
  if (preferences.tips === "off") return;
  const seen = recall("tips") ?? [];
  const tip = $$("#tips p").find(({ dataset }) => !seen.includes(dataset.tip) && $(dataset.when));
  if (tip && myTurn) tip.dataset.answered = "next";
  show(tip ?? null);
});

document.addEventListener("click", ({ target }) => {
  if (current && target.closest('#tips, [data-preference="tips"]')) dismiss();
});
