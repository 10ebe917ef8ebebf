// Copying a link. There is no clipboard on plain HTTP, and a browser may refuse it.

document.addEventListener("click", async ({ target }) => {
  if (target.matches("[data-copy]")) target.select();
  if (!target.closest('[data-action="copy"]')) return;
  const link = document.querySelector("[data-copy]");
  const result = Object.assign(document.createElement("p"), { id: "copy-result" });
  try {
    await navigator.clipboard.writeText(link.value);
    result.textContent = link.dataset.copied;
  } catch {
    link.closest("details")?.setAttribute("open", "");
    link.focus();
    link.select();
    result.textContent = link.dataset.selected;
  }
  document.querySelector("#copy-result")?.remove();
  document.querySelector("#toasts").append(result);
});
