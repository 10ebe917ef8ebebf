// Declining and inviting without leaving the page, and the table's list of people to invite.

import { fail } from "./site.js";

const POLL_MS = 3000;
const $ = (selector) => document.querySelector(selector);
const form = $("#invitations");
const place = $(".invitation-place");

function makeRoom() {
  document.body.classList.toggle("invited", !$("#invitation").hidden && !!$(".table"));
}

form.addEventListener("submit", async (event) => {
  const button = event.submitter;
  if (!("stays" in button.dataset)) return;
  event.preventDefault();
  const notice = button.closest("#invitation");
  const refusal = button.closest("#invitees")?.querySelector("p");
  button.setAttribute("aria-busy", true);
  try {
    const headers = { "X-CSRFToken": form.elements.csrfmiddlewaretoken.value };
    const answer = await ask(button.formAction, { method: "POST", headers, redirect: "manual" });
    const refused = answer.status === 409;
    if (answer.status >= 400 && !refused) return fail(answer.status);
    $("#failure").hidden = true;
    if (notice) notice.hidden = true;
    if (refusal) refusal.textContent = refused ? await answer.text() : "";
    await refresh();
  } catch {
    fail();
  } finally {
    button.removeAttribute("aria-busy");
  }
});

function ask(address, options) {
  const patience = new AbortController();
  setTimeout(() => patience.abort(), 12_000);
  return fetch(address, { ...options, signal: patience.signal });
}

let latest = 0;
let shown = 0;

async function refresh() {
  const list = $("#invitees");
  if (document.hidden || !list?.parentElement.getClientRects().length) return;
  const rows = list.querySelector("ul");
  const listed = [...rows.children].map((row) => ["listed", row.dataset.player]);
  const number = ++latest;
  const answer = await ask(`${list.dataset.from}?${new URLSearchParams(listed)}`);
  const html = await answer.text();
  if (!answer.ok || number < shown || html === rows.html) return;
  shown = number;
  const focused = rows.contains(document.activeElement) && document.activeElement.id;
  rows.innerHTML = rows.html = html;
  list.hidden = !html;
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

const tryRefreshing = () => refresh().catch(() => {});

makeRoom();
new MutationObserver(makeRoom).observe(place, { childList: true, subtree: true, attributes: true });
// An empty list is not polled: it can fill only when a seat does.
setInterval(() => $("#invitees")?.hidden === false && tryRefreshing(), POLL_MS);
document.addEventListener("room:update", () => {
  makeRoom();
  if (!$(".table")) tryRefreshing();
});
document.addEventListener("click", ({ target }) => {
  if (target.closest('[data-open="menu"]')) setTimeout(tryRefreshing);
});
