// Every tap that changes something. It names what it was meant for, and is kept until the server's
// receipt, so that a line that has silently died loses none.

import { reload } from "../site.js";
import { send } from "./connection.js";
import { cards, select, selection } from "./hand.js";
import { $, on, preferences, status } from "./page.js";

const AUTO_PASS_MS = 700;
const MOVES = ["play", "pass"];

const unanswered = new Map();
let taps = 0;
let autoPassTimer;
let shownNotice = $("#notice");
let myMove = null;

export function act(fields) {
  const { seq, game } = status() ?? {};
  const message = { ...fields, seq, game, next: $("#next-deal")?.dataset.commitment };
  if (fields.action === "play") message.cards = selection();
  const key = JSON.stringify(message);
  // A second tap would only be refused. But A, B, A is a change of mind.
  if ([...unanswered.values()].at(-1)?.key === key) return;
  taps += 1;
  unanswered.set(taps, { key, message: { ...message, tap: taps } });
  send(unanswered.get(taps).message);
  $("#notice").textContent = "";
  refresh();
}

function refresh() {
  const play = $('[data-action="play"]');
  if (!play) return;
  const { myTurn, prompt, seq } = status();
  const moved = ({ message }) => MOVES.includes(message.action) && message.seq === seq;
  const ready = myTurn && !$("[data-paused]") && ![...unanswered.values()].some(moved);
  play.disabled = !ready || selection().length === 0;
  // On a slow line the verdict may still be that of an earlier selection.
  const verdict = $("#verdict").dataset;
  const order = verdict.for === selection().sort().join(" ") ? verdict.order : "";
  play.querySelector(".order").textContent = order;
  play.classList.toggle("named", !!order);
  // Where passing is not allowed it only looks off, so that a tap gets the reason.
  const pass = $('[data-action="pass"]');
  pass.disabled = !ready;
  pass.classList.toggle("unwise", !["follow", "stuck"].includes(prompt));
  const hint = $("#hint").dataset;
  const advised = hint.cards === "" && Number(hint.atSeq) === seq;
  pass.classList.toggle("advised", advised && selection().length === 0);
  $('[data-action="hint"]')?.toggleAttribute("disabled", !ready);

  clearTimeout(autoPassTimer);
  // A move of their own would take the seat back from the stand-in of someone who is not there.
  if (ready && prompt === "stuck" && preferences.autoPass === "on" && $("#away").hidden) {
    autoPassTimer = setTimeout(() => pass.click(), AUTO_PASS_MS);
  }
}

document.addEventListener("htmx:wsConfigSend", (event) => {
  event.preventDefault();
  act(event.detail.parameters);
});

on("receipt", (tap) => {
  // The server answers in order, but skips what comes too fast.
  for (const earlier of unanswered.keys()) if (earlier <= tap) unanswered.delete(earlier);
  refresh();
});

on("open", () => {
  for (const { message } of unanswered.values()) send({ ...message, again: true });
});

on("update", () => {
  const notice = $("#notice");
  const reason = notice === shownNotice ? null : notice.dataset.reason;
  shownNotice = notice;
  if (reason === "too_fast") unanswered.clear();
  // This page's forms and socket belong to a session that is no more.
  if (reason === "session_ended") setTimeout(reload, 2000);
  // The server leads them on to their new table.
  if ($('[data-stage="moved"], #closed [data-lost="moved"]')) reload();
  // A pass, also the clock's, ends the selection that it was instead of.
  const { myTurn, seq } = status() ?? {};
  const passed = myMove && myMove.seq !== seq && myMove.held === cards().length;
  if (passed && selection().length) select([]);
  myMove = myTurn && { seq, held: cards().length };
  refresh();
});

on("selection", refresh);
document.addEventListener("change", refresh);

// Opening the table is a person's own act, and takes their seat back; a reload for an upgrade is not.
const reloaded = history.state?.reloaded;
document.addEventListener(
  "room:update",
  () => {
    const away = $("#away:not([hidden], [data-waiting])");
    if (Date.now() - reloaded?.at < 60_000) select(reloaded.cards);
    else if (away && !document.hidden) act({ action: "return" });
  },
  { once: true },
);

// A push may replace a button while the mouse is down on it, and then no click follows.
let pressed;
document.addEventListener("mousedown", ({ target }) => {
  pressed = target.closest("#stage [data-action]");
});
document.addEventListener("mouseup", ({ target }) => {
  const button = target.closest("#stage [data-action]");
  const twin = pressed && !pressed.isConnected && button?.isEqualNode(pressed);
  pressed = null;
  if (twin) button.click();
});

let removing;
document.addEventListener("click", ({ target }) => {
  // To keep a seat's cards is the default, so the server need not hear of it.
  if (target.closest('[data-action="settle"], #hand')) $("#stage").dataset.settled = "";
  const asked = target.closest('[data-open="removing"]');
  if (asked) {
    removing = asked.dataset.player;
    $("#removing-title").textContent = `${asked.getAttribute("aria-label")}?`;
  }
  if (target.closest('[data-action="confirm-remove"]')) act({ action: "remove", player: removing });
});
