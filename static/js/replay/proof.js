// "Fair deal?": fetches the record and the check only when asked, and shows the answer.

const panel = document.getElementById("proof");

function show(name, value) {
  panel.dataset[name] = value;
  for (const part of panel.querySelectorAll(`[data-if-${name}]`)) {
    part.hidden = !part.getAttribute(`data-if-${name}`).split(" ").includes(value);
  }
}

async function check() {
  show("answer", "checking");
  try {
    const [{ judge }, response] = await Promise.all([
      import("./deals.js"),
      fetch(panel.dataset.record),
    ]);
    const { answer, own, hand } = await judge(await response.json(), panel.dataset.game);
    panel.querySelector("[data-hand]").textContent = hand;
    show("own", own);
    show("answer", answer);
  } catch {
    show("answer", "failed");
  }
}

document.addEventListener("click", ({ target }) => {
  if (panel?.dataset.record && target.closest('[data-open="proof"]')) check();
});
