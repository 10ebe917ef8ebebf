// What every page does: drawers, shortcuts, one submission per tap, the offline page, seeds.

document.addEventListener("click", (event) => {
  const opener = event.target.closest("[data-open]");
  if (opener) {
    document.querySelector("dialog[open]")?.close();
    document.getElementById(opener.dataset.open).showModal();
  } else if (event.target.matches("dialog[open]") && isOutside(event, event.target)) {
    event.target.close();
  }
});

function isOutside({ clientX: x, clientY: y }, element) {
  const box = element.getBoundingClientRect();
  return x < box.left || x > box.right || y < box.top || y > box.bottom;
}

// A shortcut presses the control that declares it, so it is off whenever the control is.
document.addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.closest("input, textarea, select") || document.querySelector("dialog[open]")) {
    return;
  }
  // On a focused button or link, Enter keeps its own meaning.
  if (event.key === "Enter" && event.target.closest("a, button:not(.card)")) return;
  const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
  const control = document.querySelector(
    `[aria-keyshortcuts~="${CSS.escape(key)}"]:not(:disabled)`,
  );
  if (control) {
    event.preventDefault();
    control.click();
  }
});

const DOUBLE_TAP_MS = 1500;
let submittedAt = Number.NEGATIVE_INFINITY;

document.addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  if (event.timeStamp - submittedAt < DOUBLE_TAP_MS) event.preventDefault();
  else submittedAt = event.timeStamp;
});

// A page that answered a form becomes an ordinary one, so Back and reload never post it again.
history.replaceState(history.state, "");

window.addEventListener("pageshow", () => {
  submittedAt = Number.NEGATIVE_INFINITY;
});

// Plain HTTP has no service workers, and private windows may refuse one; the site works without.
navigator.serviceWorker
  ?.register(`/service-worker.js?lang=${document.documentElement.lang}`, { updateViaCache: "all" })
  .catch(() => {});

// The randomness that this browser adds to deals, and its memory of them (see docs/records.md).
// It is here because a file of its own would cost a first visit more than the code does.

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
