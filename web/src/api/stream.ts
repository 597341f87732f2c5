import { createParser } from "eventsource-parser";

import { request } from "./client";
import type { Activity, Change } from "./replies";

interface Listener {
  opened(): void;
  changed(change: Change): void;
  acted(lines: Activity[]): void;
}

/** Follows the log until the stream ends. EventSource will not do: it cannot send the token. */
export async function follow(after: number, listener: Listener, signal: AbortSignal) {
  const response = await request("events", { after }, { signal });
  if (!response.body) return;
  listener.opened();
  const parser = createParser({
    onEvent({ event, data }) {
      if (event === "change") listener.changed(JSON.parse(data) as Change);
      if (event === "activity") listener.acted(JSON.parse(data) as Activity[]);
    },
  });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    parser.feed(read.value);
  }
}
