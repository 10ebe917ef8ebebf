// Shows the lines of the table's log that this browser has not shown yet, also after a lost line or
// a reload, and a moderator's notices until they are dismissed.

import { $, $$, keep, recall } from "./page.js";

const room = location.pathname;
const memory = recall("log")?.room === room ? recall("log") : { room, dismissed: [] };

const keyOf = (line) => line.dataset.told + line.textContent;

function tell() {
  const lines = $$("#chat-log .told");
  // On a first visit, nothing is news.
  const news = lines.filter((line) => memory.told?.includes(keyOf(line)) === false);
  if (memory.told && !news.length) return;
  memory.told = lines.map(keyOf);
  keep("log", memory);
  // One's own first timeout has a fuller warning.
  if (news.every((line) => line.dataset.kind === "timed-out" && $("#late").textContent)) return;
  const note = document.createElement("p");
  note.textContent = news.slice(-2).reduce((text, line) => `${text} ${line.textContent}`, "");
  $("#chat-toast").replaceChildren(note);
  if (news.length > 2) $("#room").dataset.unread = "";
}

function showNotice() {
  const line = $$("#chat-log .official").find(
    (one) => !memory.dismissed.includes(one.dataset.line),
  );
  const official = $("#official");
  if ((line?.dataset.line ?? "") === (official.dataset.line ?? "")) return;
  official.dataset.line = line?.dataset.line ?? "";
  official.replaceChildren();
  if (!line) return;
  const words = document.createElement("div");
  words.append(...line.cloneNode(true).childNodes);
  official.append(words, $("#dismiss").content.cloneNode(true));
}

$("#official")?.addEventListener("click", ({ target, currentTarget }) => {
  if (!target.closest("button")) return;
  memory.dismissed.push(currentTarget.dataset.line);
  keep("log", memory);
  showNotice();
});

// The log comes with a socket's first frame.
document.addEventListener("htmx:wsAfterMessage", ({ detail }) => {
  if (!detail.message.includes('id="chat-log"')) return;
  tell();
  showNotice();
});
