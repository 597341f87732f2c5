// Links to a file or a line of the diff.

import { signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";

import type { Place } from "../api/card";
import { placeOf } from "../text/format";
import { fileAt, type FileDiff } from "./diff";

export interface Target extends Place {
  isRemoved?: boolean;
}

/** Where the reader wants to go. That file unfolds, scrolls there, and clears this. */
export const target = signal<Target | null>(null);

/** All files of the diff under review. */
export const ChangedFiles = createContext<FileDiff[]>([]);

export function PlaceLink({ place }: { place: Target }) {
  const file = fileAt(useContext(ChangedFiles), place.file);
  if (!place.file) return null;
  if (!file) return <span class="place muted">{placeOf(place)}</span>;
  const jump = () => (target.value = { ...place, file: file.path });
  return (
    <button type="button" class="place" onClick={jump}>
      {placeOf(place)}
    </button>
  );
}

/** To the line if the file's section shows it, and else to its head. */
export function scrollTo({ line, isRemoved }: Target, section: HTMLElement): void {
  const side = isRemoved ? "removed" : "line";
  const row = section.querySelector<HTMLElement>(`[data-${side}="${line ?? 0}"]`);
  (row ?? section).scrollIntoView({ block: row ? "center" : "start" });
  (row ?? section.querySelector("button"))?.focus({ preventScroll: true });
}
