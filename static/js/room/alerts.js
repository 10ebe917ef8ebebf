// Gets the player's attention: by sound, vibration, the tab's title and the screen reader.

import { $, on, status } from "./page.js";
import { sound } from "./sound.js";

const ANNOUNCED = [
  "#aside",
  "#shown.exchange",
  "#status",
  "#verdict",
  "#away",
  "#shown.turned-up",
  "#standings",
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
  return (
    node.getAttribute("aria-label") ?? [...node.childNodes].map(spoken).filter(Boolean).join(" ")
  );
}

// A region that is itself replaced is not announced, so its news is copied to one that stays.
function announce(selector) {
  const element = $(selector);
  const text = element && !element.hidden ? spoken(element) : "";
  if (text && text !== told.get(selector)) {
    const log = $("#announcements");
    log.append(Object.assign(document.createElement("p"), { textContent: text }));
    while (log.children.length > 4) log.firstChild.remove();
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
  ANNOUNCED.forEach(announce);
});

on("last-seconds", (seconds) => {
  if (!status().myTurn || seconds === 0) return;
  setTitle(seconds);
  sound("tick", 25);
});

on("happened", (name) => sound(name));
