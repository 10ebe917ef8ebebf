// Brings the home page's lists up to date without moving what someone is about to tap.

const KEPT_MS = 30_000; // A row that has gone stays this long, marked.
const STILL_MS = 2000;
const SETTLE_MS = 700;
const wanted = new Map(); // By list, its rows as last pushed.
const goneAt = new WeakMap();
const mouse = matchMedia("(hover: hover)");
let stirredAt = 0;

/** For a moment it takes no tap, which would have been meant for what lay there before. */
function settle(element) {
  element.classList.add("settling");
  setTimeout(() => element.classList.remove("settling"), SETTLE_MS);
}

/** The controls in view that would move if this list grew or shrank. */
function below(list) {
  const column = list.closest("#panels > *").getBoundingClientRect();
  return [...document.querySelectorAll(":is(main, footer) :is(a, button)")].filter((control) => {
    const box = control.getBoundingClientRect();
    const under = control.closest("footer") || (box.left < column.right && box.right > column.left);
    const after = list.compareDocumentPosition(control) === Node.DOCUMENT_POSITION_FOLLOWING;
    return after && under && box.height && box.bottom > 0 && box.top < innerHeight;
  });
}

/** Whether the list may change its height now. */
function makeWay(list) {
  const moved = below(list);
  const aimedAt = mouse.matches && moved.some((control) => control.matches(":hover"));
  if (moved.length && (aimedAt || Date.now() - stirredAt < STILL_MS)) return false;
  moved.forEach(settle);
  return true;
}

const target = (row) => row.querySelector(".row, .deed > *");
const aim = (row) => target(row).formAction ?? target(row).href;

function rewrite(row, fresh) {
  const focused = row.contains(document.activeElement);
  if (aim(row) !== aim(fresh)) settle(row);
  row.dataset.key = fresh.dataset.key;
  row.innerHTML = fresh.innerHTML;
  if (focused) target(row).focus({ preventScroll: true });
}

function update(list) {
  const panel = list.parentElement;
  const fresh = new Map(wanted.get(list).map((row) => [row.dataset.key, row]));
  const spare = [];
  for (const row of list.children) {
    const now = fresh.get(row.dataset.key);
    fresh.delete(row.dataset.key);
    row.classList.toggle("gone", !now);
    if (now) {
      goneAt.delete(row);
      if (now.innerHTML !== row.innerHTML) rewrite(row, now);
    } else if (!goneAt.has(row)) {
      goneAt.set(row, Date.now());
      row.querySelector(".deed").dataset.gone = panel.dataset.gone;
    } else if (Date.now() - goneAt.get(row) > KEPT_MS && !row.matches(":focus-within")) {
      spare.push(row);
    }
  }
  const added = [...fresh.values()].map((row) => row.cloneNode(true));
  while (added.length && spare.length) {
    const row = added.shift();
    spare.shift().replaceWith(row);
    settle(row);
  }
  // Rows in view keep their places, so a gap among them waits for a new row.
  const unseen = list.getBoundingClientRect().top >= innerHeight;
  const isLast = (row) => !row || (spare.includes(row) && isLast(row.nextElementSibling));
  const dropped = spare.filter((row) => unseen || isLast(row));
  if ((added.length || dropped.length) && makeWay(list)) {
    for (const row of dropped) row.remove();
    list.append(...added);
    added.forEach(settle);
    panel.hidden = !list.children.length;
  }
}

document.querySelector("#panels").addEventListener("push", (event) => {
  event.preventDefault();
  wanted.set(event.target, [...event.detail.children]);
  update(event.target);
});

setInterval(() => [...wanted.keys()].forEach(update), 1000);
for (const type of ["pointerdown", "touchmove", "scroll", "keydown"]) {
  addEventListener(type, () => (stirredAt = Date.now()), { passive: true });
}

// A phone's "Go" after typing a name must not press Play.
document.querySelector("#own-name")?.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  event.target.blur();
});

// On a small phone the choices would unfold under the tab bar.
document.querySelector("#practice-choices").addEventListener("toggle", ({ target }) => {
  if (target.open) target.scrollIntoView({ block: "nearest" });
});
