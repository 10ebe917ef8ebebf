// Sharing the picture of a result. Where files cannot be shared, it is downloaded.

import { fail } from "./site.js";

const BUTTON = 'a[data-action="share"]';
const FRESH_MS = 120000;
const PATIENCE_MS = 15000;
const DOUBLE_TAP_MS = 600;

const pictureFile = (parts, name) => new File(parts, name, { type: "image/png" });
const sharesFiles = () => navigator.canShare?.({ files: [pictureFile([], "murlan.png")] });

let fetched = null;
let sharing = false;

/** Resolves to the file, or else to the status that refused it: none for a dead line. */
async function load({ href, download }) {
  const patience = new AbortController();
  setTimeout(() => patience.abort(), PATIENCE_MS);
  try {
    const response = await fetch(href, { signal: patience.signal });
    if (!response.ok) return { status: response.status };
    return { file: pictureFile([await response.blob()], download) };
  } catch {
    return {};
  }
}

function pictureFor(button) {
  if (fetched?.href !== button.href || Date.now() - fetched.at > FRESH_MS) {
    const mine = { href: button.href, at: Date.now(), answer: load(button) };
    fetched = mine;
    mine.answer.then(({ file }) => {
      if (!file && fetched === mine) fetched = null;
    });
  }
  return fetched.answer;
}

/** Fetches the picture ahead, since Safari opens its sheet only soon after a tap. */
export function prepare() {
  const button = document.querySelector(BUTTON);
  if (button && sharesFiles()) pictureFor(button);
}

async function save({ href, download }) {
  Object.assign(document.createElement("a"), { href, download }).click();
  await new Promise((resolve) => setTimeout(resolve, DOUBLE_TAP_MS));
}

async function share(button) {
  const { file, status } = await pictureFor(button);
  if (!file) return fail(status);
  document.getElementById("failure").hidden = true;
  if (!sharesFiles()) return save(button);
  try {
    await navigator.share({ files: [file], url: new URL(button.dataset.link, location).href });
  } catch ({ name }) {
    if (name !== "AbortError") await save(button);
  }
}

document.addEventListener("click", async (event) => {
  const button = event.target.closest(BUTTON);
  if (!button) return;
  event.preventDefault();
  if (sharing) return;
  sharing = true;
  button.setAttribute("aria-busy", true);
  await share(button);
  button.removeAttribute("aria-busy");
  sharing = false;
});
