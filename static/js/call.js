// Shows what the page's socket says of the table where this player has a seat.

const call = document.querySelector("#call");

function show() {
  const { dataset, innerHTML } = document.querySelector("#call-news");
  const link = call.querySelector("a");
  if (link && dataset.seated === "no") {
    // The room has the reason.
    if (link.textContent !== call.dataset.lost) link.textContent = call.dataset.lost;
  } else if (dataset.seated && innerHTML !== call.innerHTML) {
    call.innerHTML = innerHTML;
  }
  const { classList } = document.documentElement;
  const called = call.innerHTML !== "";
  classList.toggle("called", called);
  classList.toggle("called-from-table", called && !!document.querySelector(".table"));
}

show();
document.addEventListener("htmx:wsAfterMessage", show);
document.addEventListener("pushed", show);
