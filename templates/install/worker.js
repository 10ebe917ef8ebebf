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
  clients.claim();
  event.waitUntil(caches.keys().then((names) => Promise.all(names.map(drop))));
});

addEventListener("fetch", (event) => {
  const { request } = event;
  const path = new URL(request.url).pathname;
  if (request.mode !== "navigate") {
    if (FILES.includes(path)) event.respondWith(reach(request).catch(() => caches.match(request)));
  } else if (request.method === "GET") {
    event.respondWith(reach(request).catch(offline));
  {# The admin's pages lack the script that would say what happened. #}
  } else if (!path.startsWith("/admin/")) {
    event.respondWith(reach(request).catch(stay));
  }
});

{# Only a proxy gives these two, when the site behind it is away. #}
async function reach(request) {
  const response = await fetch(request);
  if ([502, 504].includes(response.status)) throw response;
  return response;
}

{# An empty answer leaves the form on the screen, with all that was typed and chosen in it. #}
async function stay({ name, status }) {
  const pages = name === "AbortError" ? [] : await clients.matchAll({ includeUncontrolled: true });
  for (const page of pages) page.postMessage(status ?? 0);
  return new Response(null, { status: 204 });
}

function offline() {
  const headers = {
    "Content-Type": "text/html; charset=utf-8",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:",
  };
  return new Response(PAGE, { status: 503, headers });
}
