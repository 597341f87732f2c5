// A browser opens six connections to one address, and each tab's stream takes one. So of the tabs
// that nobody looks at, only one stays connected, to keep the count in its title true.

const changes = new EventTarget();
let standsWatch = false;

const isWatched = () => standsWatch || !document.hidden;
const announce = () => changes.dispatchEvent(new Event("change"));

document.addEventListener("visibilitychange", announce);
void navigator.locks.request("grid.watch", () => {
  standsWatch = true;
  announce();
  return new Promise(() => undefined); // Held until the tab closes.
});

/** Starts the work once this tab is watched, and aborts it when it no longer is. */
export async function whileWatched(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
  while (!isWatched()) {
    await new Promise((resolve) => changes.addEventListener("change", resolve, { once: true }));
  }
  const stop = new AbortController();
  const stopIfUnwatched = () => {
    if (!isWatched()) stop.abort();
  };
  changes.addEventListener("change", stopIfUnwatched, { signal: stop.signal });
  await work(stop.signal).finally(() => stop.abort());
}
