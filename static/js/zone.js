// A new club's evenings are dated in its founder's time zone.

for (const field of document.querySelectorAll('[name="zone"]')) {
  field.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
}
