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

// A card's text is only its rank.
function wordsOf(node) {
  if (!(node instanceof Element)) return node?.textContent.trim() || [];
  return node.getAttribute("aria-label") ?? [...node.childNodes].flatMap(wordsOf);
}

stage.addEventListener("replay:shown", () => {
  follow();
  const said = [document.getElementById("status").textContent];
  const note = document.getElementById("mistake");
  document.getElementById("spoken").textContent = said.concat(wordsOf(note)).join(" ");
});

// The list has no size until its drawer opens.
new ResizeObserver(follow).observe(document.getElementById("move-list"));
