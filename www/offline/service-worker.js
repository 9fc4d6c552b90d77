// Keeps every file of a release, so that the site works offline after one visit. The page itself
// is asked of the network first, so a new release arrives on the next load.
//
// The build puts `RELEASE` and `FILES` in front of this script; see plugin.js.

/** @type {any} The DOM's types and a service worker's cannot be in one project. */
const worker = self;

/** Several copies of nirlab may share an origin. */
const PREFIX = `nirlab ${worker.registration.scope} `;
const CACHE = PREFIX + worker.RELEASE;
/** How long a poor connection may hold up a page that is stored. */
const PATIENCE_MS = 4000;

async function store() {
  // Only the page keeps its name from release to release, and so may be stale in the HTTP cache.
  const page = new Request("./", { cache: "no-cache" });
  await (await caches.open(CACHE)).addAll([page, ...worker.FILES]);
  await worker.skipWaiting();
}

/** The release before this one stays, since an open tab may still load parts of it. */
async function dropOldReleases() {
  const others = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(others.slice(0, -1).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function page(request) {
  const fresh = fetch(request, { cache: "no-cache" });
  const stored = await caches.match("./", { cacheName: CACHE, ignoreVary: true }).catch(() => {});
  if (!stored) return fresh;
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, stored));
  const working = fresh.then(
    (response) => (response.status < 500 ? response : stored),
    () => stored,
  );
  return Promise.race([working, late]);
}

/** @param {Request} request */
async function file(request) {
  const stored = await caches.match(request, { ignoreVary: true }).catch(() => {});
  return stored ?? fetch(request);
}

worker.oninstall = (/** @type {any} */ event) => event.waitUntil(store());
worker.onactivate = (/** @type {any} */ event) => event.waitUntil(dropOldReleases());
worker.onfetch = (/** @type {any} */ event) => {
  const { scope } = worker.registration;
  const path = event.request.url.split(/[?#]/)[0];
  if (path === scope || path === `${scope}index.html`) event.respondWith(page(event.request));
  else if (path.startsWith(`${scope}assets/`)) event.respondWith(file(event.request));
};
