// Plain HTTP has no service workers, and private windows may refuse one; the site works without.
navigator.serviceWorker
  ?.register(`/service-worker.js?lang=${document.documentElement.lang}`, { updateViaCache: "all" })
  .catch(() => {});
