// Puts the account's preferences, or else this browser's, on <html> as data attributes before the
// first paint, and keeps every control with a data-preference in step with them.

(() => {
  const DEFAULTS = {
    theme: "auto",
    deck: "two",
    cards: "usual",
    sound: "on",
    autoPass: "off",
    sort: "rank",
    tips: "on",
  };
  const KEY = "preferences";
  const PATIENCE_MS = 12_000;
  const chosen = document.documentElement.dataset;
  const { account, save } = document.currentScript.dataset;
  const darkDevice = matchMedia("(prefers-color-scheme: dark)");

  function stored() {
    try {
      return JSON.parse(localStorage.getItem(KEY)) ?? {};
    } catch {
      return {}; // Storage may be forbidden, as in some in-app browsers.
    }
  }

  async function keepInAccount(name, value) {
    const confirmation = document.getElementById("preference-saved") ?? {};
    confirmation.hidden = true;
    const patience = new AbortController();
    setTimeout(() => patience.abort(), PATIENCE_MS);
    const { ok, status } = await fetch(save, {
      method: "POST",
      headers: { "X-CSRFToken": document.querySelector("[name=csrfmiddlewaretoken]").value },
      body: new URLSearchParams({ name, value }),
      keepalive: true,
      signal: patience.signal,
    }).catch(() => ({}));
    confirmation.hidden = !ok;
    if (ok) saved[name] = value;
    else if (chosen[name] === value) chosen[name] = saved[name];
    show();
    document.dispatchEvent(new CustomEvent("answered", { detail: { ok, status } }));
  }

  function keepInBrowser(name, value) {
    try {
      localStorage.setItem(KEY, JSON.stringify({ ...stored(), [name]: value }));
    } catch {
      // The choice then lasts as long as the page.
    }
  }

  function choose(name, value) {
    chosen[name] = value;
    // Families share phones, so an account's choices are not left behind in the browser.
    (account ? keepInAccount : keepInBrowser)(name, value);
    show();
  }

  function show() {
    const dark = chosen.theme === "auto" ? darkDevice.matches : chosen.theme === "dark";
    document.documentElement.toggleAttribute("data-dark", dark);
    for (const control of document.querySelectorAll("[data-preference]")) {
      const on = chosen[control.dataset.preference] === control.value;
      if (control.matches("input")) control.checked = on;
      else control.setAttribute("aria-pressed", on);
    }
  }

  const saved = { ...DEFAULTS, ...stored(), ...JSON.parse(account ?? "{}") };
  for (const name of Object.keys(DEFAULTS)) chosen[name] = saved[name];
  show();
  darkDevice.onchange = show;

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
