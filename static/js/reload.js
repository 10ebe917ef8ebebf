// Sent to a room's page from before an upgrade. The new page finds the selection, and that nobody
// asked for it.

if (!window.reloading) {
  window.reloading = true;
  const selected = document.querySelectorAll('#hand [aria-pressed="true"]');
  const reloaded = { at: Date.now(), cards: [...selected].map((card) => card.dataset.card) };
  // While servers of two versions run side by side, the new page may be turned away too.
  const again = reloaded.at - history.state?.reloaded?.at < 10_000;
  history.replaceState({ reloaded }, "");
  setTimeout(() => location.reload(), again ? 5000 : 0);
}
