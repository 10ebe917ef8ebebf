// A link to a question unfolds its answer. Browsers only scroll to it.

function unfold() {
  const question = document.getElementById(location.hash.slice(1));
  if (!question?.matches("details")) return;
  question.open = true;
  question.scrollIntoView();
}

addEventListener("hashchange", unfold);
unfold();
