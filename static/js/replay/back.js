// The ← of a replay or a review leads to the page that opened it.
// Each history entry holds its trail, the pages behind it, and hands it to the next page.

const OPENERS = /^\/($|(r|games|daily|tournaments|players|moderation)\/(?!.*\/puzzles\/$))/;
// From this length on, a browser may have dropped its oldest entries.
const LONGEST_HISTORY = 50;

const link = document.getElementById("back");
let returning = false;

function handedOver() {
  try {
    return JSON.parse(sessionStorage.getItem("trail")) ?? {};
  } catch {
    return {};
  }
}

function arrive() {
  const from = new URL(document.referrer || "about:blank");
  if (from.origin !== location.origin) return { trail: [] };
  const { path, trail = [], returning } = handedOver();
  // Another language or seat, or a detour through help, a report or the puzzles.
  if (from.pathname === location.pathname || !OPENERS.test(from.pathname)) {
    return { trail: path === location.pathname ? trail : [] };
  }
  const behind = path === from.pathname ? trail : [];
  if (returning && path === from.pathname) return { trail: behind.slice(0, -1) };
  return { trail: [...behind, from.href], steps: history.length > 1 ? 1 : undefined };
}

if (!history.state?.trail) history.replaceState({ ...history.state, ...arrive() }, "");
const { trail } = history.state;

if (trail.length) {
  link.href = trail[trail.length - 1];
  link.setAttribute("aria-label", link.dataset.label);
}

link.addEventListener("click", (event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  returning = true;
  // Going back in earnest restores a list as it was scrolled.
  const steps = history.state?.steps;
  if (!steps || history.length >= LONGEST_HISTORY) return;
  event.preventDefault();
  history.go(-steps);
});

window.addEventListener("pagehide", () => {
  try {
    sessionStorage.setItem("trail", JSON.stringify({ path: location.pathname, trail, returning }));
  } catch {
    // Without storage, the trail is one page long.
  }
  returning = false;
});
