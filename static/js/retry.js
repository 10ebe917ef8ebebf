// The waiting page asks again. The server holds that request in its queue while the page stays up.

const form = document.forms.retry;
const retry = () => (form.method === "post" ? form.submit() : location.replace(form.action));

// At a moment of its own, so that a crowd does not come back as one.
const retrySoon = () => setTimeout(retry, 1000 + 3000 * Math.random());
retrySoon();
// The service worker says when a try has met a dead line.
navigator.serviceWorker?.addEventListener("message", retrySoon);

// Back leads home, and does not ask for another seat.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
