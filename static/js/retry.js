// The waiting page asks again. The server holds that request in its queue while the page stays up.

// At a moment of its own, so that a crowd does not come back as one.
const retry = () => setTimeout(() => document.forms.retry.submit(), 1000 + 3000 * Math.random());

// Back leads past this page, which would otherwise ask for another seat.
const [{ type } = {}] = performance.getEntriesByType("navigation");
if (type === "back_forward") location.replace("/");
else retry();
addEventListener("pageshow", ({ persisted }) => persisted && location.replace("/"));
