// Cards in flight. The page is already up to date when a flight starts, so none can mislead:
// a card comes from where it was, and what has left the page flies as a copy.

import { cards, codeOf } from "./hand.js";
import { glide, places } from "./order.js";
import { $, $$, emit, motionIsWelcome, on, status } from "./page.js";

const EASE = "cubic-bezier(0.2, 0.7, 0.3, 1)";
const PLAY = "#pile .card, .closing .card";
export const box = (element) => element.getBoundingClientRect();
export const seat = (position) => box($(`.seat[data-at="${position}"] .count`));

let before = null;
let table;

function look() {
  const state = status();
  if (!state) return null;
  const play = $$(PLAY);
  return {
    ...state,
    lying: new Map($$("#pile .card, #under .card").map((card) => [codeOf(card), box(card)])),
    playKey: play.map(codeOf).join(),
    exchanged: $$("#shown figure").length,
    hand: new Map(cards().map((card) => [codeOf(card), box(card)])),
    places: places(),
  };
}

/** The transform that puts something lying at `here` over `there`. */
export function over(here, there, scale = there.width / here.width) {
  const x = there.left + there.width / 2 - here.left - here.width / 2;
  const y = there.top + there.height / 2 - here.top - here.height / 2;
  return `translate(${x}px, ${y}px) scale(${scale})`;
}

/** All are measured before any starts: measuring in between would lay the page out each time. */
function arrive(flying, from, { delay = 0, stagger = 0, opacity = 1 } = {}) {
  const starts = flying.map((card) => over(box(card), from(card)));
  for (const [place, card] of flying.entries()) {
    const timing = { duration: 300, delay: delay + place * stagger, easing: EASE };
    const frames = { transform: [starts[place], "none"], opacity: [opacity, 1] };
    card.animate(frames, { ...timing, fill: "backwards" });
  }
}

/** Something that is on the table only while it moves. */
export function ghost(className, at, frames, timing, code) {
  const copy = document.createElement("i");
  copy.className = `${className} ghost`;
  if (code) copy.dataset.card = code;
  const [left, top] = [at.left - table.left, at.top - table.top];
  Object.assign(copy.style, { left: `${left}px`, top: `${top}px` });
  copy.style.setProperty("--card-w", `${at.width}px`);
  $(".table").append(copy);
  const flight = copy.animate(frames, { easing: "ease-in", fill: "both", ...timing });
  flight.onfinish = () => copy.remove();
  return copy;
}

function depart(card, at, to, timing) {
  const frames = { transform: ["none", over(at, to, 0.35)], opacity: [1, 1, 0] };
  ghost(card.className, at, frames, timing, codeOf(card));
}

function deal() {
  const middle = box($(".middle"));
  const width = 44;
  const left = middle.left + (middle.width - width) / 2;
  const pack = new DOMRect(left, middle.top + middle.height / 2 - 31, width, width * 1.4);
  const mine = cards();
  const others = $$(".felt .count, #aside .card").map(box);
  arrive(mine, () => pack, { stagger: 490 / mine.length, opacity: 0 });
  for (let turn = 0; turn < 15; turn += 1) {
    const frames = {
      transform: ["none", over(pack, others[turn % others.length], 0.5)],
      opacity: [1, 1, 0],
    };
    ghost("card back", pack, frames, { duration: 260, delay: turn * 35 });
  }
}

function play(was) {
  const pile = $(".middle [data-kind]");
  const beaten = $$("#under .card").filter((card) => was.lying.has(codeOf(card)));
  const source = (card) => was.hand.get(codeOf(card)) ?? seat(pile.dataset.from);
  arrive([...pile.querySelectorAll(".card")], source, { stagger: 14 });
  arrive(beaten, (card) => was.lying.get(codeOf(card)));
}

function spend() {
  $(".spent .fan")?.animate([{ filter: "none", offset: 0 }], 500);
}

function exchange(alreadyShown, delay) {
  for (const figure of $$("#shown figure").slice(alreadyShown)) {
    const card = figure.querySelector(".card");
    const at = box(card);
    arrive([card], () => seat(figure.dataset.from), { delay, opacity: 0 });
    figure.animate({ opacity: [0, 1] }, { duration: 150, delay, fill: "backwards" });
    card.animate({ scale: ["0 1", "1.25", "1"] }, { duration: 500, delay, fill: "backwards" });
    const { to } = figure.dataset;
    if (to) depart(card, at, seat(to), { duration: 450, delay: delay + 800, fill: "forwards" });
  }
}

on("before-update", () => {
  before = look();
});

on("update", () => {
  const now = look();
  const was = before;
  before = null;
  if (!now) return;
  table = box($(".table"));
  const moving = motionIsWelcome() && !document.hidden;
  if (was?.deal !== now.deal) {
    // A page that opens in mid-hand has no deal to show.
    if (!was && now.seq > 0) return;
    emit("happened", "deal");
    if (moving) exchange(0, 800);
    if (moving) deal();
    return;
  }
  if (now.playKey && now.playKey !== was.playKey) {
    emit("happened", "play");
    if (moving) play(was);
  } else if (was.playKey && !now.playKey) {
    emit("happened", "round");
    if (moving) spend();
  }
  if (now.exchanged > was.exchanged) emit("happened", "gift");
  if (moving) exchange(was.exchanged, 0);
  glide(was.places);
});
