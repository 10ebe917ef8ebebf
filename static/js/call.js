// Asks whether the table where this player has a seat needs them.

const call = document.querySelector("#call");
let shown = call.innerHTML;
let seated = true;

const makeRoom = () => document.documentElement.classList.toggle("called", shown !== "");

async function ask() {
  if (document.hidden) return;
  const response = await fetch(call.dataset.from).catch(() => null);
  if (!response?.ok || response.redirected) return;
  seated = response.status !== 204;
  const fresh = await response.text();
  if (fresh !== shown) call.innerHTML = fresh;
  shown = fresh;
  makeRoom();
}

async function keepAsking() {
  if (seated) await ask().catch(() => {});
  setTimeout(keepAsking, 2000);
}

makeRoom();
setTimeout(keepAsking, 2000);
// They may have sat down again in another tab.
document.addEventListener("visibilitychange", ask);
