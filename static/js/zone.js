// The browser's time zone, for a new club's evenings and a tournament's start.

for (const field of document.querySelectorAll('[name="zone"]')) {
  field.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
}
