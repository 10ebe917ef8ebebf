// A tap selects a card and a drag moves it, with a finger, a pen or a mouse.

import { cards, toggle } from "./hand.js";
import { moveTo, places } from "./order.js";
import { $, DOUBLE_TAP_MS, on } from "./page.js";

const DRAG_PX = 9;
// A hasty thumb slides. If that moved no card, it was meant as a tap.
const HASTY_TAP = { px: 22, ms: 250 };

const touches = new Map();
let liftedAt = Number.NEGATIVE_INFINITY;
let lastDown;

// The second half of a double tap, on a button that the table has replaced since the first.
function isStray({ timeStamp, clientX, clientY }) {
  if (!lastDown || lastDown.target.isConnected) return false;
  const apart = Math.hypot(clientX - lastDown.clientX, clientY - lastDown.clientY);
  return apart < HASTY_TAP.px && timeStamp - lastDown.timeStamp < DOUBLE_TAP_MS;
}

function follow(touch) {
  const { card, grip, at } = touch;
  const origin = card.offsetParent.getBoundingClientRect();
  const x = at.x - grip.x - origin.left;
  const y = at.y - grip.y - origin.top;
  const distances = [...places().values()].map((place) => Math.hypot(place.x - x, place.y - y));
  const nearest = distances.indexOf(Math.min(...distances));
  if (nearest !== cards().indexOf(card)) {
    touch.moved = true;
    moveTo(card, nearest);
  }
  card.style.transform = `translate(${x - card.offsetLeft}px, ${y - card.offsetTop}px)`;
}

const travel = ({ from, at }) => Math.hypot(at.x - from.x, at.y - from.y);

document.addEventListener("pointerdown", (event) => {
  const card = event.target;
  const stray = isStray(event);
  if (stray) liftedAt = event.timeStamp;
  else lastDown = event;
  if (stray || !card.matches("#hand button") || event.button !== 0) return;
  const origin = card.offsetParent.getBoundingClientRect();
  const at = { x: event.clientX, y: event.clientY };
  const grip = { x: at.x - origin.left - card.offsetLeft, y: at.y - origin.top - card.offsetTop };
  touches.set(event.pointerId, { card, from: at, at, grip, since: event.timeStamp });
  card.setPointerCapture(event.pointerId);
});

document.addEventListener("pointermove", (event) => {
  const touch = touches.get(event.pointerId);
  if (!touch?.card.isConnected) return;
  touch.at = { x: event.clientX, y: event.clientY };
  if (!touch.dragging && travel(touch) > DRAG_PX && !$("#hand .dragged")) {
    touch.dragging = true;
    touch.card.classList.add("dragged");
  }
  if (touch.dragging) follow(touch);
});

function lift(event) {
  const touch = touches.get(event.pointerId);
  if (!touch) return;
  touches.delete(event.pointerId);
  liftedAt = event.timeStamp;
  touch.card.classList.remove("dragged");
  touch.card.style.transform = "";
  const hasty = travel(touch) < HASTY_TAP.px && event.timeStamp - touch.since < HASTY_TAP.ms;
  const tapped = !touch.dragging || (hasty && !touch.moved);
  if (event.type === "pointerup" && tapped && touch.card.isConnected) toggle(touch.card);
}

document.addEventListener("pointerup", lift);
document.addEventListener("pointercancel", lift);

// Keyboards and screen readers click without a pointer.
document.addEventListener("click", (event) => {
  const echoesPointer = event.detail > 0 && event.timeStamp - liftedAt < 500;
  if (event.target.matches("#hand button") && !echoesPointer) toggle(event.target);
});

document.addEventListener("contextmenu", (event) => {
  if (event.target.matches("#hand button")) event.preventDefault();
});

// The clock may play a card, and so shift the others, under a resting finger.
on("update", () => {
  for (const touch of touches.values()) if (touch.dragging && touch.card.isConnected) follow(touch);
});
