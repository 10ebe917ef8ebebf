// The lesson's bookmark, and its steps, which take one place in the browser's history between them.

import { $, on } from "./room/page.js";
import { fail } from "./site.js";

const YEAR_SECONDS = 31_536_000;
const { step, following, address } = $("#step").dataset;

function mark() {
  const slug = $('#coach[data-mood="solved"]') ? following : step;
  // biome-ignore lint/suspicious/noDocumentCookie: older browsers have no Cookie Store
  document.cookie = `lesson=${slug}; path=/learn/; max-age=${YEAR_SECONDS}; samesite=lax`;
}

// A reload then shows this step, wherever another tab has moved the bookmark.
history.replaceState(history.state, "", address);
on("update", mark);

// So that the keys play here, and not in the waiting room.
if (frameElement) focus();

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-turns]");
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    // The offline page cannot be shown in a frame.
    if (frameElement && !$("#offline").hidden) return fail();
    link.setAttribute("aria-busy", true);
    location.replace(link.href);
  }
  if (event.target.closest('[data-action="back-to-room"]')) frameElement?.closest("dialog").close();
});
