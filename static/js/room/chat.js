// The chat drawer, and bubbles at the seats. An exercise's page has neither.

import { send } from "./connection.js";
import { $, $$, DOUBLE_TAP_MS, isInSight, keep, on, recall } from "./page.js";

const MOST_LINES = 200;

const field = $("#chat-form input");
const room = location.pathname;
let shownResult = $("#chat-result");
let sent = null;

const draft = recall("draft");
if (field && draft?.room === room) field.value = draft.text;
const keepDraft = () => keep("draft", field.value ? { room, text: field.value } : null);
field?.addEventListener("input", keepDraft);

function say(message) {
  if (sent) return;
  if (send({ action: "say", ...message })) sent = message;
}

$("#chat-form")?.addEventListener("submit", (event) => {
  event.preventDefault();
  say({ text: field.value });
});

// A phrase closes the drawer, so a double tap's second half would land on a card or on Pass.
const DOUBLE_TAP = { px: 40, ms: DOUBLE_TAP_MS };
let phraseTap = null;
let echoing = false;

function swallowEcho(event) {
  if (event.type === "pointerdown") {
    echoing =
      event.timeStamp - phraseTap?.timeStamp < DOUBLE_TAP.ms &&
      Math.hypot(event.x - phraseTap.x, event.y - phraseTap.y) < DOUBLE_TAP.px;
  } else if (!event.detail) return;
  if (!echoing) return;
  event.preventDefault();
  event.stopPropagation();
}

for (const type of ["pointerdown", "click"]) addEventListener(type, swallowEcho, true);

document.addEventListener("click", (event) => {
  const { phrase, open } = event.target.closest("[data-phrase], [data-open]")?.dataset ?? {};
  if (phrase) {
    phraseTap = event;
    say({ phrase });
  }
  if (open === "chat") {
    delete $("#room").dataset.unread;
    // On a phone the keyboard would cover the phrases.
    if (!matchMedia("(pointer: coarse)").matches) field.focus();
  }
  if (open === "people") send({ action: "show-people" });
  if (open === "report") $("#report-body").replaceChildren();
});

$("#people")?.addEventListener("close", () => send({ action: "hide-people" }));

on("open", () => {
  // Unlike a move, a message could be said twice, so it is not sent again unasked.
  if (sent) $("#chat-result").textContent = $("#chat-form").dataset.lost;
  sent = null;
  if ($("#people")?.open) send({ action: "show-people" });
});

function showBubble(line) {
  const { at } = line.dataset;
  const seat = $(`.seat[data-at="${at}"], #seats [data-seat="${at}"]`);
  if (!seat) return;
  const bubble = document.createElement("p");
  bubble.className = "bubble";
  bubble.append(line.querySelector(".words").cloneNode(true));
  bubble.dataset.line = line.dataset.line;
  seat.querySelector(".bubble")?.remove();
  seat.append(bubble);
  setTimeout(() => bubble.remove(), 3500 + 40 * Math.min(100, bubble.textContent.length));
}

function greet(line) {
  delete line.dataset.fresh;
  showBubble(line);
  if (line.matches(".mine, .official") || isInSight($("#chat"))) return;
  $("#room").dataset.unread = "";
  const words = line.querySelector(".words");
  const note = document.createElement("p");
  note.dataset.line = line.dataset.line;
  note.append(`${line.firstElementChild.textContent}: `, words.cloneNode(true));
  const seatsAreCovered = $("#after[data-ended]");
  if (seatsAreCovered) $("#chat-toast").replaceChildren(note);
  else $("#announcements").append(note);
}

on("update", () => {
  $$("#chat-log [data-fresh]").forEach(greet);
  // An audience would fill a phone's memory in an evening.
  for (const old of $$("#chat-log > li").slice(0, -MOST_LINES)) old.remove();
  // A message that is deleted or muted leaves its seat too.
  for (const bubble of $$("p[data-line]")) {
    if (!$(`#chat-log [data-line="${bubble.dataset.line}"]`)) bubble.remove();
  }
  const result = $("#chat-result");
  if (result === shownResult) return;
  shownResult = result;
  if (sent && "said" in result.dataset) {
    if (sent.phrase) $("#chat").close();
    // They may have typed on while it travelled.
    else if (field.value.startsWith(sent.text)) field.value = field.value.slice(sent.text.length);
    keepDraft();
  }
  sent = null;
});
