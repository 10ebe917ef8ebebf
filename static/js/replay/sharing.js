// What the menu shares: the result's picture, and the link to a moment.

import { prepare } from "../share.js";

document.addEventListener("click", ({ target }) => {
  if (target.closest('[data-open="menu"]')) prepare();
});

// Plain HTTP has no clipboard, so the link is selected as well.
document.addEventListener("click", async ({ target }) => {
  if (!target.closest('[data-action="copy"], #moment-link')) return;
  const link = document.getElementById("moment-link");
  const result = document.getElementById("copy-result");
  link.select();
  if (target === link) return;
  try {
    await navigator.clipboard.writeText(link.value);
    result.textContent = result.dataset.copied;
  } catch {
    link.focus();
  }
});
