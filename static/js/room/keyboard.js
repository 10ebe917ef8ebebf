// The keys that work on the hand. The others are declared on their buttons.

import { cards, isSelected, select } from "./hand.js";
import { moveTo } from "./order.js";
import { $ } from "./page.js";

const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

function press(event) {
  const hand = cards();
  if (!hand.length || $("dialog[open]") || event.ctrlKey || event.metaKey || event.altKey) return;
  const place = hand.indexOf(document.activeElement);
  const step = STEPS[event.key];
  if (step) {
    event.preventDefault();
    const next = place < 0 ? (step > 0 ? 0 : hand.length - 1) : place + step;
    const wrapped = (next + hand.length) % hand.length;
    if (event.shiftKey && place >= 0) moveTo(hand[place], wrapped);
    else hand[wrapped].focus();
  } else if (event.key === "Escape") {
    select([]);
  } else if (event.key === "Enter" && place >= 0 && !isSelected(hand[place])) {
    // As on any button, Enter presses the card. With the card selected, it is Play's shortcut.
    if (hand[place].matches(":focus-visible")) event.stopPropagation();
  }
}

document.addEventListener("keydown", press, { capture: true });
