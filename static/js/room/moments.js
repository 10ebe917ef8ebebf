// A bomb, a flush, a last card, going out and the endings each have their moment. None takes much
// over a second, and none holds up a tap.

import { box, ghost, over, seat } from "./motion.js";
import { $, $$, emit, motionIsWelcome, on, status } from "./page.js";

const CONFETTI = 36;

let before = null;
let shownResult = null;

/** A square of this size round the middle of a box. */
const around = ({ left, top, width, height }, size) =>
  new DOMRect(left + (width - size) / 2, top + (height - size) / 2, size, size);

function burst(kind, at, size, delay) {
  const frames = { transform: ["scale(0.2)", "scale(3)"], opacity: [0, 1, 0] };
  ghost(`burst ${kind}`, around(at, size), frames, { duration: 750, delay, easing: "ease-out" });
}

function cry(text, { left, top, width }, size, frames, timing) {
  ghost("cry", new DOMRect(left + width / 2, top, size, size), frames, timing).textContent = text;
}

function power(kind) {
  const fan = $(".middle [data-kind] .fan");
  const stamp = {
    transform: ["scale(2.4)", "none", "none", "translateY(-14px)"],
    opacity: [0, 1, 1, 0],
    offset: [0, 0.15, 0.75, 1],
  };
  const { left, top, width } = box(fan);
  const above = { left, top: top - 20, width };
  burst(kind, box(fan), 140, 200);
  cry($(".middle").dataset[kind], above, 40, stamp, { duration: 900, delay: 200 });
  return fan;
}

const MOMENTS = {
  bomb() {
    power("bomb");
    const shake = ["0 0", "-7px 4px", "6px -5px", "-4px -2px", "2px 2px", "0 0"];
    $(".felt").animate({ translate: shake }, { duration: 380, delay: 240 });
  },
  flush() {
    for (const [place, card] of [...power("flush").children].entries()) {
      card.animate({ translate: ["0", "0 -22%", "0"] }, { duration: 320, delay: 300 + place * 45 });
    }
  },
  low(count) {
    count.animate({ scale: [1, 1.5, 1, 1.3, 1] }, { duration: 700, delay: 250 });
  },
  out(count) {
    const frames = { scale: [2.6, 0.9, 1], opacity: [0, 1, 1] };
    count.firstElementChild.animate(frames, { duration: 420, delay: 250, fill: "backwards" });
    burst("out", box(count), 50, 450);
  },
  points() {
    for (const name of $$('#standings [data-points]:not([data-points="0"])')) {
      const { from, points } = name.dataset;
      const gain = box(name.closest("li").querySelector("rect + rect"));
      const start = seat(from);
      const flight = over(new DOMRect(start.left, start.top, start.width), gain, 0.8);
      const frames = { transform: ["scale(0.4)", "scale(1.2)", flight], opacity: [0, 1, 1] };
      const timing = { duration: 800, delay: 500, easing: "ease-in-out", fill: "none" };
      cry(`+${points}`, start, 28, frames, timing);
    }
    const growing = { duration: 450, delay: 1250, easing: "ease-out", fill: "backwards" };
    for (const gain of $$("#standings rect + rect")) gain.animate({ scale: ["0 1", 1] }, growing);
    for (const figure of $$("#standings li > :is(small, b)")) {
      figure.animate({ opacity: [0, 1], scale: [1.6, 1] }, growing);
    }
  },
  victory() {
    const from = around(box($(".podium .won")), 0);
    for (let piece = 0; piece < CONFETTI; piece += 1) {
      const [x, y] = [(Math.random() - 0.5) * 340, -30 - Math.random() * 110];
      const transform = [
        "none",
        `translate(${x * 0.7}px, ${y}px) rotate(200deg)`,
        `translate(${x}px, ${y + 210}px) rotate(520deg)`,
      ];
      const timing = { duration: 1200, delay: 2400, easing: "ease-out", fill: "none" };
      ghost("confetti", from, { transform, opacity: [1, 1, 0] }, timing);
    }
  },
};

function look() {
  const state = status();
  const counts = new Map($$(".seat .count").map((one) => [one.id, Number(one.dataset.count)]));
  return state && { ...state, counts };
}

function stage(name, element) {
  emit("happened", name);
  if (motionIsWelcome() && !document.hidden) MOMENTS[name](element);
}

on("update", () => {
  // Safari opens its sheet only soon after a tap, so the picture is fetched ahead.
  if ($('[data-action="share"]') && shownResult !== status().game) {
    shownResult = status().game;
    import("../share.js").then(({ prepare }) => prepare());
  }
  const [was, now] = [before, look()];
  before = now;
  if (!now || was?.deal !== now.deal || now.seq <= was.seq) return;
  const fewer = $$(".seat .count").filter(({ id }) => now.counts.get(id) < was.counts.get(id));
  const kind = $(".middle [data-kind]")?.dataset.kind;
  if (fewer.length && (kind === "bomb" || kind === "flush")) stage(kind);
  for (const count of fewer) {
    const left = now.counts.get(count.id);
    if (left <= 2) stage(left ? "low" : "out", count);
  }
  $(".table").classList.toggle("just-ended", !!$("#after[data-ended]"));
  if ($("#standings .bars")) stage("points");
  if ($("#standings[data-mine]")) stage("victory");
});
