// Shares a daily result as text. Where there is no share sheet, it is copied.

import { copy } from "./copying.js";

document.querySelector('[data-action="share"]').addEventListener("click", async () => {
  try {
    await navigator.share({ text: document.querySelector("[data-copy]").value });
  } catch ({ name }) {
    // Neither closing the sheet nor a second tap while it is open is a failure.
    if (name !== "AbortError" && name !== "InvalidStateError") copy();
  }
});
