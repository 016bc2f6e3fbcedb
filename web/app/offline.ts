// The service worker. It keeps one whole version of the page, so that the parts always fit each other.

/** The build fills these in. */
declare const FILES: string[];
declare const DIGEST: string;

interface WorkerEvent extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

// Other pages of the same origin have caches too.
const PREFIX = `scacchia ${location.pathname} `;
const CACHE = PREFIX + DIGEST;

function on(name: string, handle: (event: WorkerEvent) => void): void {
  addEventListener(name, event => handle(event as WorkerEvent));
}

on("install", event => {
  const requests = ["./", ...FILES].map(file => new Request(file, { cache: "no-cache" }));
  event.waitUntil(caches.open(CACHE).then(cache => cache.addAll(requests)));
});

on("activate", event => {
  const isOld = (name: string) => name.startsWith(PREFIX) && name !== CACHE;
  const { clients } = self as unknown as { clients: { claim(): Promise<void> } };
  const cleared = caches.keys().then(names => Promise.all(names.filter(isOld).map(name => caches.delete(name))));
  event.waitUntil(cleared.then(() => clients.claim()));
});

on("fetch", event => {
  const kept = caches.match(event.request, { cacheName: CACHE, ignoreSearch: true });
  event.respondWith(kept.then(response => response ?? fetch(event.request)));
});

export {};
