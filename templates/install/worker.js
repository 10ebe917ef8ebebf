{# Shows the offline page when a navigation fails. No page of the site is ever stored. #}
const CACHE = "offline-{{ version }}";
const FILES = {{ files|safe }};
const PAGE = {{ page|safe }};

addEventListener("install", (event) => {
  skipWaiting();
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(FILES)));
});

addEventListener("activate", (event) => {
  const drop = (name) => name !== CACHE && caches.delete(name);
  event.waitUntil(caches.keys().then((names) => Promise.all(names.map(drop))));
});

addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.mode === "navigate") {
    event.respondWith(fetch(request).catch(() => offline(request)));
  } else if (FILES.includes(new URL(request.url).pathname)) {
    event.respondWith(fetch(request).catch(() => caches.match(request)));
  }
});

function offline(request) {
  {# "Try again" reloads the address, so a failed form goes back to the page that it was on. #}
  if (request.method !== "GET") return Response.redirect(request.referrer || "/", 303);
  const headers = {
    "Content-Type": "text/html; charset=utf-8",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:",
  };
  return new Response(PAGE, { status: 503, headers });
}
