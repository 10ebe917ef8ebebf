// A beginner's tips, each shown once, at the moment it applies; and the offer to pass automatically.

import { $, $$, keep, on, preferences, recall, status } from "./page.js";

// The offer stands from the third turn with nothing to play until it is answered, or the sixth.
const OFFERED_FROM = 3;
const OFFERED_UNTIL = 6;

let current = null;
let shownAt;
let stuckAt = null;

function show(tip) {
  current = tip;
  for (const other of $$("#tips p")) other.hidden = other !== tip;
  $("#tips")?.toggleAttribute("hidden", !tip);
  document.body.classList.toggle("tipped", !!$(".tip:not([hidden])"));
}

function dismiss() {
  if (current) keep("tips", [...(recall("tips") ?? []), current.dataset.tip]);
  show(null);
}

/** Counts each turn with nothing to play once it is over, so a reload or a tap of habit loses none. */
function offerToPass({ seq, prompt }) {
  const byHand = preferences.autoPass !== "on";
  if (stuckAt !== null && stuckAt !== seq && byHand) keep("stuck", (recall("stuck") ?? 0) + 1);
  stuckAt = prompt === "stuck" && $("#away").hidden ? seq : null;
  const turns = recall("stuck");
  $("#offer").hidden = !(byHand && turns >= OFFERED_FROM && turns < OFFERED_UNTIL);
}

on("update", () => {
  if (!$("#offer")) return show(null);
  const { seq, myTurn } = status();
  offerToPass(status());
  if (!$("#offer").hidden) return dismiss();
  if (seq === shownAt) return show(current?.isConnected ? current : null);
  shownAt = seq;
  // A tip that came up during the bots' quick moves stays until the player has made theirs.
  if (current?.isConnected && !current.dataset.answered) {
    if (myTurn) current.dataset.answered = "next";
    return;
  }
  dismiss();
  if (preferences.tips === "off") return;
  const seen = recall("tips") ?? [];
  const tip = $$("#tips p").find(({ dataset }) => !seen.includes(dataset.tip) && $(dataset.when));
  if (tip && myTurn) tip.dataset.answered = "next";
  show(tip ?? null);
});

document.addEventListener("click", ({ target }) => {
  if (target.closest("#offer button")) {
    keep("stuck", OFFERED_UNTIL);
    $("#offer").hidden = true;
  }
  if (target.closest('#tips, #offer button, [data-preference="tips"]')) dismiss();
});
