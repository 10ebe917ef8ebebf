// Shows what the page's socket says of the table where this player has a seat.

const call = document.querySelector("#call");
let fetchedTo;

function show() {
  const { dataset, innerHTML } = document.querySelector("#call-news");
  const link = call.querySelector("a");
  if (link && dataset.seated === "no" && !("summons" in link.dataset)) {
    // The room has the reason.
    if (link.textContent !== call.dataset.lost) link.textContent = call.dataset.lost;
  } else if (dataset.seated && innerHTML !== call.innerHTML) {
    call.innerHTML = innerHTML;
  }
  // Only on the socket's word: a page that Back has restored may hold an old call.
  const table = document.querySelector("#call-news [data-fetches]")?.href;
  if (table && table !== fetchedTo) {
    fetchedTo = table;
    location.assign(table);
  }
  const { classList } = document.documentElement;
  const called = call.innerHTML !== "";
  classList.toggle("called", called);
  classList.toggle("called-from-table", called && !!document.querySelector(".table"));
}

show();
document.addEventListener("htmx:wsAfterMessage", show);
document.addEventListener("pushed", show);
