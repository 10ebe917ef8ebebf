// Gets the player's attention: by sound, vibration, the tab's title and the screen reader.

import { $, on, status } from "./page.js";
import { sound } from "./sound.js";

const ANNOUNCED = [
  "#aside",
  "#shown.exchange",
  "#status",
  "#verdict",
  "#away",
  "#shown.turned-up > :not(.fan)",
  "#shown.turned-up > .fan",
  "#standings",
  "#new-rating",
  "#highlights",
  "#tips:not([hidden]) p:not([hidden])",
  "#offer:not([hidden]) p",
  "#ready.urgent",
  "[data-next]",
];

const title = document.title;
let turnTold = null;
const told = new Map();

function setTitle(seconds) {
  const left = seconds === undefined ? "" : `${seconds} · `;
  document.title = status()?.myTurn ? `${left}${$("#stage").dataset.yourTurn} · Murlan` : title;
}

/** An element's text as a screen reader would find it, with cards by name. */
function spoken(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.data.trim();
  if (node.matches('[aria-hidden="true"]')) return "";
  // Many names end in digits, which must not run into a score.
  const parts = [node.dataset.came, ...[...node.childNodes].map(spoken)].filter(Boolean);
  const text = node.getAttribute("aria-label") ?? parts.join(node.matches("li") ? ", " : " ");
  return node.matches("li, h2") ? `${text}.` : text;
}

// A region that is itself replaced is not announced, so its news is copied to one that stays.
function announce(selector) {
  const element = $(selector);
  const text = element && !element.hidden ? spoken(element) : "";
  if (text && text !== told.get(selector)) {
    $("#announcements").append(Object.assign(document.createElement("p"), { textContent: text }));
  }
  told.set(selector, text);
}

on("update", () => {
  const state = status();
  const turn = state?.myTurn ? `${state.deal}/${state.seq}` : null;
  if (turn !== turnTold) {
    setTitle();
    if (turn && $("#away").hidden) sound("turn", 60);
  }
  turnTold = turn;
  const log = $("#announcements");
  while (log.children.length > 2) log.firstChild.remove();
  ANNOUNCED.forEach(announce);
});

// The last card took the focus with it, and the result appears a moment later.
document.addEventListener("animationend", ({ target }) => {
  const adrift = !$(":focus") || $(":focus").closest(".table > :not(.bar)");
  if (target.matches(".just-ended .overlay") && adrift) $(".outcome > div").focus();
});

on("last-seconds", (seconds) => {
  if (!status().myTurn || seconds === 0) return;
  setTitle(seconds);
  sound("tick", 25);
});

on("happened", (name) => sound(name));
