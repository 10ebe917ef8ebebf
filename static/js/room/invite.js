// Copying the invitation. There is no clipboard on plain HTTP, and a browser may refuse it.

import { $ } from "./page.js";

document.addEventListener("click", async ({ target }) => {
  if (target.matches("#invite-link")) target.select();
  if (!target.closest('[data-action="copy"]')) return;
  const link = $("#invite-link");
  const result = $("#copy-result");
  try {
    await navigator.clipboard.writeText(link.value);
    result.textContent = result.dataset.copied;
  } catch {
    link.focus();
    link.select();
    result.textContent = result.dataset.selected;
  }
});
