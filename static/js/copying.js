// Copying a link. There is no clipboard on plain HTTP, and a browser may refuse it.

document.addEventListener("click", async ({ target }) => {
  if (target.matches("[data-copy]")) target.select();
  if (!target.closest('[data-action="copy"]')) return;
  const link = document.querySelector("[data-copy]");
  const result = document.querySelector("#copy-result");
  try {
    await navigator.clipboard.writeText(link.value);
    result.textContent = result.dataset.copied;
  } catch {
    link.focus();
    link.select();
    result.textContent = result.dataset.selected;
  }
});
