// Nobody scrolls a projector, so a list that does not fit is shown a screenful at a time.

const TURN_MS = 7000;

/** By list: its first line in view, the one after its last, and the turns it has stood still. */
const views = new Map([...document.querySelectorAll(".reel")].map((reel) => [reel, {}]));
let moment;

function fit(reel, first) {
  const lines = [...reel.querySelectorAll("tbody tr, li")];
  const start = first < lines.length ? first : 0;
  const show = (end) => {
    for (const [number, line] of lines.entries()) line.hidden = number < start || number >= end;
    return reel.scrollHeight <= reel.clientHeight + 1;
  };
  let [fits, most] = [start + 1, lines.length];
  while (fits < most) {
    const tried = Math.ceil((fits + most) / 2);
    if (show(tried)) fits = tried;
    else most = tried - 1;
  }
  show(fits);
  return { first: start, next: fits };
}

/** A new round, or its end, begins at the top. */
function refit() {
  const { phase, round } = document.getElementById("head")?.dataset ?? {};
  const same = moment === `${phase} ${round}`;
  moment = `${phase} ${round}`;
  for (const [reel, view] of views) {
    views.set(reel, { ...fit(reel, same ? view.first : 0), stood: same ? view.stood : 0 });
  }
}

// The leaders stay twice as long.
setInterval(() => {
  for (const [reel, view] of views) {
    const stays = view.first === 0 && view.stood < 2;
    views.set(
      reel,
      stays ? { ...view, stood: view.stood + 1 } : { ...fit(reel, view.next), stood: 1 },
    );
  }
}, TURN_MS);

refit();
document.addEventListener("pushed", refit);
addEventListener("resize", refit);
