// The order of the hand: sorted, or as the player has arranged it. It outlasts pushes and reloads.

import { cards, codeOf, codesByRank } from "./hand.js";
import { $, keep, motionIsWelcome, on, preferences, recall, status } from "./page.js";

const SUITS = "SHCDJ"; // Colours alternate; a joker's code ends in J.

function wanted() {
  const held = codesByRank();
  const arranged = recall("order");
  if (arranged?.deal === status().deal) {
    const known = arranged.codes.filter((code) => held.includes(code));
    return [...known, ...held.filter((code) => !known.includes(code))];
  }
  const suit = (code) => SUITS.indexOf(code.at(-1));
  return preferences.sort === "suit" ? [...held].sort((a, b) => suit(a) - suit(b)) : held;
}

function lay(codes) {
  const lying = cards();
  if (lying.every((card, place) => codeOf(card) === codes[place])) return;
  const ordered = codes.map((code) => lying.find((card) => codeOf(card) === code));
  // Moving an element takes the focus or the finger off it, so the others move around that one.
  const still = $("#hand .dragged") ?? $("#hand :focus") ?? ordered[0];
  const place = ordered.indexOf(still);
  still.before(...ordered.slice(0, place));
  still.after(...ordered.slice(place + 1));
}

export const places = () =>
  new Map(cards().map((card) => [card, { x: card.offsetLeft, y: card.offsetTop }]));

/** Let the cards glide from where `places()` found them to where they now lie. */
export function glide(before) {
  if (!motionIsWelcome()) return;
  for (const [card, now] of places()) {
    const was = before.get(card);
    if (!was || card.matches(".dragged") || (was.x === now.x && was.y === now.y)) continue;
    const from = `translate(${was.x - now.x}px, ${was.y - now.y}px)`;
    card.animate({ transform: [from, "none"] }, { duration: 160, easing: "ease-out" });
  }
}

function rearrange() {
  const before = places();
  lay(wanted());
  glide(before);
}

export function moveTo(card, place) {
  const codes = cards()
    .filter((other) => other !== card)
    .map(codeOf);
  codes.splice(place, 0, codeOf(card));
  keep("order", { deal: status().deal, codes });
  rearrange();
}

document.addEventListener("click", ({ target }) => {
  const value = target.closest("button[data-sort]")?.dataset.sort;
  if (!value) return;
  document.dispatchEvent(new CustomEvent("preference", { detail: { name: "sort", value } }));
  keep("order", null);
  rearrange();
});

on("update", () => cards().length && lay(wanted()));
