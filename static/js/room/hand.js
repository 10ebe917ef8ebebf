// The player's cards and which are selected. A push changes the cards in place, so that a
// selection, the focus and a finger on a card all survive it.

import { $, $$, emit, on, status } from "./page.js";

let deal;
let hand;
let byRank = [];

export const cards = () => $$("#hand button");
export const codeOf = (card) => card.dataset.card;
export const isSelected = (card) => card.getAttribute("aria-pressed") === "true";
export const selection = () => cards().filter(isSelected).map(codeOf);

/** The cards held, in the server's order: weakest first. */
export const codesByRank = () => byRank;

export function select(codes) {
  for (const card of cards()) card.setAttribute("aria-pressed", codes.includes(codeOf(card)));
  emit("selection");
}

export function toggle(card) {
  const others = selection().filter((code) => code !== codeOf(card));
  if (isSelected(card)) select(others);
  else select(status().prompt.startsWith("give") ? [codeOf(card)] : [...others, codeOf(card)]);
}

document.addEventListener("htmx:oobBeforeSwap", ({ detail }) => {
  if (detail.target.id !== "hand") return;
  detail.shouldSwap = false;
  const fresh = [...detail.fragment.firstElementChild.children];
  const held = cards();
  const focusedAt = held.indexOf(document.activeElement);
  byRank = fresh.map(codeOf);
  for (const card of held) if (!byRank.includes(codeOf(card))) card.remove();
  detail.target.append(...fresh.filter((card) => !held.map(codeOf).includes(codeOf(card))));
  if (focusedAt >= 0 && !held[focusedAt].isConnected) {
    (cards()[focusedAt] ?? cards().at(-1))?.focus();
  }
});

on("update", () => {
  if (hand !== $("#hand")) {
    hand = $("#hand");
    byRank = cards().map(codeOf);
  }
  const current = status()?.deal;
  if (current !== deal && selection().length) select([]);
  deal = current;
  const gift = $('#shown [data-to="0"] .card')?.dataset.card;
  for (const card of cards()) card.classList.toggle("received", codeOf(card) === gift);
});
