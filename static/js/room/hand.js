// The player's cards and which are selected. A push changes the cards in place, so that a
// selection, the focus and a finger on a card all survive it.

import { $$, emit, on, status } from "./page.js";

let deal;

export const cards = () => $$("#hand button");
export const isSelected = (card) => card.getAttribute("aria-pressed") === "true";
export const selection = () =>
  cards()
    .filter(isSelected)
    .map((card) => card.dataset.card);

export function select(codes) {
  for (const card of cards()) card.setAttribute("aria-pressed", codes.includes(card.dataset.card));
  emit("selection");
}

export function toggle(card) {
  const code = card.dataset.card;
  const others = selection().filter((other) => other !== code);
  if (isSelected(card)) select(others);
  else select(status().prompt.startsWith("give") ? [code] : [...others, code]);
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("#hand button")) toggle(target);
});

document.addEventListener("htmx:oobBeforeSwap", ({ detail }) => {
  if (detail.target.id !== "hand") return;
  detail.shouldSwap = false;
  const held = new Map(cards().map((card) => [card.dataset.card, card]));
  let next = null;
  for (const fresh of [...detail.fragment.firstElementChild.children].reverse()) {
    const kept = held.get(fresh.dataset.card);
    held.delete(fresh.dataset.card);
    next = kept ?? detail.target.insertBefore(fresh, next);
  }
  for (const gone of held.values()) gone.remove();
});

on("update", () => {
  const current = status()?.deal;
  if (current !== deal) select([]);
  deal = current;
});
