// Asks whether the table where this player has a seat needs them.

const call = document.querySelector("#call");
let shown = call.innerHTML;
let seated = "seated" in call.dataset;

function makeRoom() {
  const { classList } = document.documentElement;
  classList.toggle("called", shown !== "");
  classList.toggle("called-from-table", shown !== "" && !!document.querySelector(".table"));
}

async function ask() {
  if (document.hidden) return;
  const response = await fetch(call.dataset.from);
  const fresh = await response.text();
  if (!response.ok || response.redirected) return;
  seated = response.status !== 204;
  const link = call.querySelector("a");
  if (link && !seated) {
    // The room has the reason.
    link.textContent = call.dataset.lost;
    document.querySelector(`.way-back[href="${link.pathname}"]`)?.classList.add("stale");
  } else if (fresh !== shown) {
    shown = fresh;
    call.innerHTML = fresh;
  }
  makeRoom();
}

const tryAsking = () => ask().catch(() => {});

async function keepAsking() {
  if (seated) await tryAsking();
  setTimeout(keepAsking, 2000);
}

makeRoom();
setTimeout(keepAsking, 2000);
// They may have sat down in another tab or window.
document.addEventListener("visibilitychange", tryAsking);
window.addEventListener("focus", tryAsking);
