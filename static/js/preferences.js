// Puts this browser's preferences on <html> as data attributes, before the first paint, and keeps
// every control with a data-preference in step with them.

(() => {
  const DEFAULTS = {
    theme: "auto",
    deck: "two",
    sound: "on",
    autoPass: "off",
    sort: "rank",
    tips: "on",
  };
  const KEY = "preferences";
  const chosen = document.documentElement.dataset;

  function stored() {
    try {
      return JSON.parse(localStorage.getItem(KEY)) ?? {};
    } catch {
      return {}; // Storage may be forbidden, as in some in-app browsers.
    }
  }

  function choose(name, value) {
    chosen[name] = value;
    try {
      localStorage.setItem(KEY, JSON.stringify({ ...stored(), [name]: value }));
    } catch {
      // The choice then lasts as long as the page.
    }
    show();
  }

  function show() {
    for (const control of document.querySelectorAll("[data-preference]")) {
      const on = chosen[control.dataset.preference] === control.value;
      if (control.matches("input")) control.checked = on;
      else control.setAttribute("aria-pressed", on);
    }
  }

  const saved = stored();
  for (const [name, value] of Object.entries(DEFAULTS)) chosen[name] = saved[name] ?? value;

  // A control with a data-otherwise is a toggle between that and its value.
  document.addEventListener("click", ({ target }) => {
    const control = target.closest("[data-preference]");
    if (!control) return;
    const { preference, otherwise } = control.dataset;
    choose(
      preference,
      otherwise && chosen[preference] === control.value ? otherwise : control.value,
    );
  });
  document.addEventListener("preference", ({ detail }) => choose(detail.name, detail.value));
  document.addEventListener("DOMContentLoaded", show);
  document.addEventListener("room:update", show);
})();
