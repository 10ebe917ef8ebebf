// Cards in flight. The page is already up to date when a flight starts, so none can mislead:
// a card comes from where it was, and what has left the page flies as a copy.

import { cards, codeOf } from "./hand.js";
import { glide, places } from "./order.js";
import { $, $$, emit, motionIsWelcome, on, status } from "./page.js";

const EASE = "cubic-bezier(0.2, 0.7, 0.3, 1)";
const box = (element) => element.getBoundingClientRect();
const seat = (position) => box($(`.seat[data-at="${position}"] .avatar`));

let before = null;

function look() {
  const state = status();
  if (!state) return null;
  const play = $$(".middle .fan .card");
  return {
    ...state,
    play: play.map((card) => ({ card, box: box(card) })),
    playKey: play.map(codeOf).join(),
    exchanged: $$("#shown figure").length,
    hand: new Map(cards().map((card) => [codeOf(card), box(card)])),
    places: places(),
  };
}

/** The transform that puts something lying at `here` over `there`. */
function over(here, there, scale = there.width / here.width) {
  const x = there.left + there.width / 2 - here.left - here.width / 2;
  const y = there.top + there.height / 2 - here.top - here.height / 2;
  return `translate(${x}px, ${y}px) scale(${scale})`;
}

function arrive(card, from, delay = 0, opacity = 1) {
  const frames = { transform: [over(box(card), from), "none"], opacity: [opacity, 1] };
  card.animate(frames, { duration: 300, delay, easing: EASE, fill: "backwards" });
}

function ghost(className, code, at, frames, timing) {
  const copy = document.createElement("i");
  copy.className = `${className} ghost`;
  if (code) copy.dataset.card = code;
  Object.assign(copy.style, { left: `${at.left}px`, top: `${at.top}px` });
  copy.style.setProperty("--card-w", `${at.width}px`);
  $(".table").append(copy);
  const flight = copy.animate(frames, { easing: "ease-in", fill: "both", ...timing });
  flight.onfinish = () => copy.remove();
}

function depart(card, at, to, timing) {
  const frames = { transform: ["none", over(at, to, 0.35)], opacity: [1, 1, 0] };
  ghost(card.className, codeOf(card), at, frames, timing);
}

function deal() {
  const middle = box($(".middle"));
  const width = 44;
  const left = middle.left + (middle.width - width) / 2;
  const pack = new DOMRect(left, middle.top + middle.height / 2 - 31, width, width * 1.4);
  const mine = cards();
  for (const [place, card] of mine.entries()) arrive(card, pack, (place * 490) / mine.length, 0);
  const others = $$(".felt .avatar, #aside .card").map(box);
  for (let turn = 0; turn < 15; turn += 1) {
    const frames = {
      transform: ["none", over(pack, others[turn % others.length], 0.5)],
      opacity: [1, 1, 0],
    };
    ghost("card back", null, pack, frames, { duration: 260, delay: turn * 35 });
  }
}

function play(was) {
  const pile = $(".middle [data-kind]");
  for (const [place, card] of [...pile.querySelectorAll(".card")].entries()) {
    arrive(card, was.hand.get(codeOf(card)) ?? seat(pile.dataset.from), place * 14);
  }
  for (const { card, box: at } of was.play) {
    ghost("card beaten", codeOf(card), at, { opacity: [1, 0] }, { duration: 320 });
  }
  if (!isPower(pile)) return;
  const burst = { transform: ["scale(0.2)", "scale(3)"], opacity: [0, 1, 0] };
  const at = box(pile.querySelector(".fan"));
  const centre = new DOMRect(at.left + at.width / 2 - 70, at.top + at.height / 2 - 70, 140, 140);
  const timing = { duration: 750, delay: 200, easing: "ease-out" };
  ghost(`burst ${pile.dataset.kind}`, null, centre, burst, timing);
  const shake = ["0 0", "-6px 3px", "5px -4px", "-3px -2px", "2px 2px", "0 0"];
  $(".felt").animate({ translate: shake }, { duration: 380, delay: 240 });
}

function sweep(was, leader) {
  for (const { card, box: at } of was.play) {
    depart(card, at, seat(leader), { duration: 380, delay: 150 });
  }
}

function exchange(alreadyShown, delay) {
  for (const figure of $$("#shown figure").slice(alreadyShown)) {
    const card = figure.querySelector(".card");
    const at = box(card);
    arrive(card, seat(figure.dataset.from), delay, 0);
    figure.animate({ opacity: [0, 1] }, { duration: 150, delay, fill: "backwards" });
    const { to } = figure.dataset;
    if (to) depart(card, at, seat(to), { duration: 450, delay: delay + 800, fill: "forwards" });
  }
}

const isPower = (pile) => ["bomb", "flush"].includes(pile.dataset.kind);

on("before-update", () => {
  before = look();
});

on("update", () => {
  const now = look();
  const was = before;
  before = null;
  if (!now) return;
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
    emit("happened", isPower($(".middle [data-kind]")) ? "power" : "play");
    if (moving) play(was);
  } else if (was.playKey && !now.playKey) {
    emit("happened", "sweep");
    if (moving) sweep(was, now.turn);
  }
  if (moving) exchange(was.exchanged, 0);
  glide(was.places);
});
