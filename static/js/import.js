// Refuses too large a file or text before it is sent, which would take minutes and lose the text.

for (const field of document.querySelectorAll("[data-largest]")) {
  field.addEventListener("change", () => {
    const { size } = field.files?.[0] ?? new Blob([field.value]);
    field.setCustomValidity(size > Number(field.dataset.largest) ? field.dataset.tooLarge : "");
  });
}
