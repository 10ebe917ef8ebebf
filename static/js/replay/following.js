// Keeps the present move and hand in sight, and tells a screen reader what has happened.

import { stage } from "./navigation.js";

function follow() {
  for (const current of stage.querySelectorAll(":is(#move-list, #hands) [aria-current]")) {
    const list = current.closest("#move-list, #hands");
    const inner = current.getBoundingClientRect();
    const outer = list.getBoundingClientRect();
    list.scrollBy(
      (inner.left + inner.right - outer.left - outer.right) / 2,
      (inner.top + inner.bottom - outer.top - outer.bottom) / 2,
    );
  }
}

stage.addEventListener("replay:shown", () => {
  follow();
  document.getElementById("spoken").textContent = document.getElementById("status").textContent;
});

// The list has no size until its drawer opens.
new ResizeObserver(follow).observe(document.getElementById("move-list"));
