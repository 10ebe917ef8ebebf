// The randomness that this browser adds to deals, and its memory of them (see docs/records.md).

const MOST_NOTES = 300;

function notes() {
  try {
    return JSON.parse(localStorage.getItem("deals")) ?? [];
  } catch {
    return [];
  }
}

/** `key` is a game's id, a room's path for its next game, or "/" for the home page's offer. */
export const noted = (key) => notes().find((one) => one.key === key);

export function note(key, facts) {
  const others = notes().filter((one) => one.key !== key);
  if (facts) others.unshift({ ...facts, key });
  try {
    localStorage.setItem("deals", JSON.stringify(others.slice(0, MOST_NOTES)));
  } catch {
    // The seed still counts; only the later check is lost.
  }
}

export function newSeed() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

document.addEventListener("submit", ({ target: form, defaultPrevented }) => {
  const { commitment } = form.dataset;
  if (!commitment || defaultPrevented) return;
  const seed = newSeed();
  form.elements.seed.value = seed;
  // A page that Back has restored offers a secret that the server will not use twice.
  const spent = notes().some((one) => one.key !== "/" && one.commitment === commitment);
  note("/", { commitment, seed, spent, at: Date.now() });
});
