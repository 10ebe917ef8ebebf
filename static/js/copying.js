// Copying a link or a text. There is no clipboard on plain HTTP, and a browser may refuse it.

/** Copies the page's field, and says so. */
export async function copy() {
  const field = document.querySelector("[data-copy]");
  const result = Object.assign(document.createElement("p"), { id: "copy-result" });
  try {
    await navigator.clipboard.writeText(field.value);
    result.textContent = field.dataset.copied;
  } catch {
    field.closest("details")?.setAttribute("open", "");
    field.focus();
    field.select();
    result.textContent = field.dataset.selected;
  }
  document.querySelector("#copy-result")?.remove();
  document.querySelector("#toasts").append(result);
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-copy]")) target.select();
  if (target.closest('[data-action="copy"]')) copy();
});
