// What every page does: drawers, shortcuts, toasts, forms, the offline page, seeds.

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

// A toast stays as long as it takes to read, on a page that is looked at. An error waits for a tap.

const toasts = document.getElementById("toasts");
const failure = document.getElementById("failure");

function timeToasts() {
  let letters = 0; // A page's own messages come together, and are read in turn.
  for (const toast of toasts.querySelectorAll("p")) {
    const { style, textContent } = toast;
    letters = textContent.trim().length + (toast.matches("#toasts > :not([id])") ? letters : 0);
    style.animationDelay = `${Math.max(5, 2 + letters / 10)}s`;
    style.animationPlayState = document.hidden ? "paused" : "";
  }
}

if (toasts) {
  timeToasts();
  new MutationObserver(timeToasts).observe(toasts, { childList: true, subtree: true });
  document.addEventListener("visibilitychange", timeToasts);
  toasts.onclick = ({ target }) => target.closest(".error, #word")?.toggleAttribute("hidden");
}

// Forms. The server acts once on each attempt (murlan_site/forms.py), so sending again is safe.

const DOUBLE_TAP_MS = 1500;
const PATIENCE_MS = 6000;
const TYPED = "textarea, input:not([type=hidden], [type=radio], [type=checkbox])";
let attempt = newSeed();
let sending = null;
let probed = false;

/** Resolves to whether the site answers. */
export function reachable() {
  const patience = new AbortController();
  setTimeout(() => patience.abort(), PATIENCE_MS);
  const options = { method: "HEAD", cache: "no-store", signal: patience.signal };
  return fetch("/manifest.webmanifest", options).then(
    ({ status }) => status < 500,
    () => false,
  );
}

function settle() {
  clearTimeout(sending?.timer);
  sending?.button?.removeAttribute("aria-busy");
  sending = null;
  if (failure) failure.hidden = true;
}

/** Says that a request failed: with an HTTP status, or without one for a dead line. */
export function fail(status) {
  settle();
  // An open drawer covers the toasts.
  (document.querySelector("dialog[open]") ?? toasts).append(failure);
  failure.textContent = failure.dataset[status ? "refused" : "dead"];
  failure.hidden = false;
}

// Before htmx reads the form.
document.addEventListener(
  "submit",
  ({ target: form }) => {
    if (form.method !== "post") return;
    const field = form.elements.attempt ?? form.appendChild(document.createElement("input"));
    Object.assign(field, { type: "hidden", name: "attempt", value: attempt });
  },
  true,
);

document.addEventListener("submit", async (event) => {
  const { target: form, submitter: button, timeStamp: at } = event;
  if (form.method !== "post" || event.defaultPrevented || probed) return;
  if (at - sending?.at < DOUBLE_TAP_MS) return event.preventDefault();
  settle();
  const mine = { at, button };
  sending = mine;
  button?.setAttribute("aria-busy", true);
  // A download or a slow answer leaves the page up too, so ask before blaming the line.
  mine.timer = setTimeout(async () => {
    const up = await reachable();
    if (sending === mine) (up ? settle : fail)();
  }, PATIENCE_MS);
  // The service worker keeps the page up when a form fails. Without it, try the line first.
  const atRisk = !navigator.serviceWorker?.controller && form.querySelector(TYPED);
  if (!button || (navigator.onLine && !atRisk)) return;
  event.preventDefault();
  const up = await reachable();
  if (sending !== mine) return;
  if (!up) return fail();
  // A push may have replaced the button meanwhile, and one that is off the page sends nothing.
  const replaced = !button.isConnected;
  if (replaced) form.append(button);
  probed = true;
  button.click();
  probed = false;
  if (replaced) button.remove();
});

if (navigator.serviceWorker) {
  navigator.serviceWorker.onmessage = ({ data }) => sending && fail(data);
}

document.addEventListener("answered", ({ detail }) => (detail.ok ? settle() : fail(detail.status)));

let stale = false;

for (const type of ["afterOnLoad", "sendError", "timeout"]) {
  document.addEventListener(`htmx:${type}`, ({ detail: { requestConfig, xhr } }) => {
    const { elt, verb } = requestConfig;
    const ok = xhr.status && xhr.status < 400;
    if (!elt.matches("form, a, button, input, select")) {
      // A part that refreshes itself says when that stops working, and takes it back.
      if (sending || stale === !ok) return;
      stale = !ok;
      return ok ? settle() : fail(xhr.status);
    }
    // A filter shows the choice that its list was made for.
    for (const option of verb === "get" ? elt.querySelectorAll("option") : []) {
      if (ok) option.defaultSelected = option.selected;
      else option.selected = option.defaultSelected;
    }
    if (!ok) return fail(xhr.status);
    if (verb === "post") attempt = newSeed();
    settle();
  });
}

// Each reload cancels the one before, so on a slow line a stream of them would never end.

const RELOAD_PATIENCE_MS = 30_000;
let reloadedAt = -Infinity;

export function reload() {
  if (performance.now() - reloadedAt < RELOAD_PATIENCE_MS) return;
  reloadedAt = performance.now();
  location.reload();
}

document.addEventListener("htmx:beforeOnLoad", (event) => {
  if (!event.detail.xhr.getAllResponseHeaders().includes("hx-refresh:")) return;
  event.preventDefault();
  reload();
});

// A page that answered a form becomes an ordinary one, so Back and reload never post it again.
history.replaceState(history.state, "");

window.addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  attempt = newSeed();
  settle();
});

// A change of language keeps what was typed and chosen, but for passwords and files.

const draftFields = () =>
  [...document.querySelectorAll(":is(main form, #chat-form) :is(input, textarea, select)")].filter(
    (field) =>
      !field.matches(":not([name]), [type=hidden], [type=password], [type=file], [name=language]"),
  );
const draftKey = (field) => (field.type === "radio" ? `${field.name}=${field.value}` : field.name);
const draftPart = (field) => (/radio|checkbox/.test(field.type) ? "checked" : "value");

try {
  const [path, draft] = JSON.parse(sessionStorage.getItem("draft")) ?? [];
  sessionStorage.removeItem("draft");
  for (const field of path === location.pathname ? draftFields() : []) {
    field[draftPart(field)] = draft[draftKey(field)] ?? field[draftPart(field)];
  }
  document.getElementById("language")?.addEventListener("submit", ({ target: form }) => {
    const draft = draftFields().map((field) => [draftKey(field), field[draftPart(field)]]);
    const { pathname } = new URL(form.elements.next.value, location);
    sessionStorage.setItem("draft", JSON.stringify([pathname, Object.fromEntries(draft)]));
  });
} catch {
  // Storage may be forbidden, as in some in-app browsers.
}

if (document.querySelector(".offline-page")) {
  const recover = async () => ((await reachable()) ? reload() : setTimeout(recover, 2000));
  setTimeout(recover, 2000);
}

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
  const seed = attempt; // So that a second tap is the same send.
  form.elements.seed.value = seed;
  // A page that Back has restored offers a secret that the server will not use twice.
  const spent = notes().some((one) => one.key !== "/" && one.commitment === commitment);
  note("/", { commitment, seed, spent, at: Date.now() });
});
