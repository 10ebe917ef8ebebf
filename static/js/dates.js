// Moves each date into the reader's time zone, with the words of games/table/templatetags/dates.py.

function localise() {
  for (const element of document.querySelectorAll("time[data-days]")) {
    const when = new Date(element.dateTime);
    // 0, 1 or 2: the day before UTC's, the same day, or the day after.
    const day = (when.getDay() - when.getUTCDay() + 8) % 7;
    const words = element.dataset.days.split("|")[day];
    delete element.dataset.days;
    element[element.title ? "title" : "textContent"] = words.replace(
      "%",
      when.toTimeString().slice(0, 5),
    );
  }
}

localise();
// Dates also arrive with htmx and over the socket.
new MutationObserver(localise).observe(document.body, { childList: true, subtree: true });
