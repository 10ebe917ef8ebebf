// Play and Pass. Each is sent with the position that it was meant for.

import { selection } from "./hand.js";
import { $, on, preferences, status } from "./page.js";

const AUTO_PASS_MS = 700;
const GAME_ACTIONS = ["play", "pass", "next-hand"];

// Until the server answers, a second tap would only be refused.
let awaitedSeq = null;
let autoPassTimer;
let shownNotice = $("#notice");

function refresh() {
  const play = $('[data-action="play"]');
  if (!play) return;
  const { myTurn, prompt, seq } = status();
  const ready = myTurn && awaitedSeq !== seq;
  play.disabled = !ready || selection().length === 0;
  const pass = $('[data-action="pass"]');
  pass.disabled = !ready || !["follow", "stuck"].includes(prompt);
  $('[data-action="hint"]').disabled = !ready;

  clearTimeout(autoPassTimer);
  // A move of their own would take the seat back from the stand-in of someone who is not there.
  if (ready && prompt === "stuck" && preferences.autoPass === "on" && $("#away").hidden) {
    autoPassTimer = setTimeout(() => pass.click(), AUTO_PASS_MS);
  }
}

document.addEventListener("htmx:wsConfigSend", ({ detail: { parameters } }) => {
  if (!GAME_ACTIONS.includes(parameters.action)) return;
  const { seq, game } = status();
  Object.assign(parameters, { seq, game, cards: parameters.action === "play" ? selection() : [] });
  if (parameters.action !== "next-hand") awaitedSeq = seq;
  $("#notice").textContent = "";
  refresh();
});

on("update", () => {
  const notice = $("#notice");
  const refused = notice !== shownNotice;
  shownNotice = notice;
  if (refused || awaitedSeq !== status()?.seq) awaitedSeq = null;
  // This page's forms and socket belong to a session that is no more.
  if (refused && notice.dataset.reason === "session_ended") {
    setTimeout(() => location.reload(), 2000);
  }
  refresh();
});

on("open", () => {
  awaitedSeq = null;
});
on("selection", refresh);
document.addEventListener("change", refresh);
