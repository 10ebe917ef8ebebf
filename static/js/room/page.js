// What the modules of a room share: its events, and the state that the server has written in it.

export const $ = (selector) => document.querySelector(selector);
export const $$ = (selector) => [...document.querySelectorAll(selector)];

export const DOUBLE_TAP_MS = 600;

export const isInSight = (element) => element?.getClientRects().length > 0;

export function emit(name, detail) {
  document.dispatchEvent(new CustomEvent(`room:${name}`, { detail }));
}

export function on(name, listener) {
  document.addEventListener(`room:${name}`, (event) => listener(event.detail));
}

/** The table's state, or null in the waiting room. */
export function status() {
  const data = $("#status")?.dataset;
  if (!data) return null;
  const { game } = $("#stage").dataset;
  return {
    game,
    deal: `${game}/${data.hand}`,
    seq: Number(data.seq),
    phase: data.phase,
    prompt: data.prompt,
    turn: data.turn,
    myTurn: data.myTurn === "true",
  };
}

export const preferences = document.documentElement.dataset;

export const motionIsWelcome = () => !matchMedia("(prefers-reduced-motion: reduce)").matches;

// Storage may be forbidden, as in some in-app browsers; then things last as long as the page.
const unsaved = new Map();

export function recall(key) {
  try {
    return unsaved.get(key) ?? JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

export function keep(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
  } catch {
    unsaved.set(key, value);
  }
}
