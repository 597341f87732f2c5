import { signal } from "@preact/signals";

import { load, store } from "../state/storage";

/** Takes the token out of the address, so that a link to a card can be passed on without it. */
function adoptToken(): string | null {
  const given = new URLSearchParams(location.search).get("token");
  if (!given) return load<string | null>("token", null);
  store("token", given);
  history.replaceState(null, "", location.pathname + location.hash);
  return given;
}

/** Null when there is none, or the daemon has turned it down. */
export const token = signal(adoptToken());
