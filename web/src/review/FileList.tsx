import { Check, MessageSquare } from "lucide-preact";

import type { Place } from "../api/card";
import { kept } from "../state/kept";
import { placeOf } from "../text/format";
import type { FileDiff } from "./diff";
import { reviewOf } from "./draft";

/** The revision at which each file was marked as viewed. A later change unmarks it. */
export const viewedOf = (card: number) => kept<Record<string, string>>(`viewed.${card}`, {});

function jumpTo({ file, line }: Place): void {
  const section = document.querySelector(`[data-path="${CSS.escape(file ?? "")}"]`);
  const row = section?.querySelector<HTMLElement>(`[data-line="${line ?? 0}"]`);
  (row ?? section)?.scrollIntoView({ block: row ? "center" : "start" });
  (row ?? section?.querySelector("button"))?.focus({ preventScroll: true });
}

export function PlaceLink({ place }: { place: Place }) {
  if (!place.file) return null;
  return (
    <button type="button" class="place" onClick={() => jumpTo(place)}>
      {placeOf(place)}
    </button>
  );
}

export function Stat({ added, removed }: { added: number; removed: number }) {
  return (
    <span class="stat">
      {added > 0 && <span class="good">+{added}</span>}{" "}
      {removed > 0 && <span class="bad">−{removed}</span>}
    </span>
  );
}

export function FileList({ card, files }: { card: number; files: FileDiff[] }) {
  const commented = new Set(reviewOf(card).value.comments.map(({ path }) => path));
  const viewed = viewedOf(card).value;
  const folderOf = (path = "") => path.slice(0, path.lastIndexOf("/") + 1);
  return (
    <nav class="file-list" aria-label="Changed files">
      {files.map((file, index) => {
        const folder = folderOf(file.path);
        return (
          <>
            {folder !== folderOf(files[index - 1]?.path) && <p class="clipped">{folder || "/"}</p>}
            <button type="button" title={file.path} onClick={() => jumpTo({ file: file.path })}>
              <span class="clipped grow">{file.path.slice(folder.length)}</span>
              {commented.has(file.path) && (
                <MessageSquare size={12} role="img" aria-label="has comments" />
              )}
              {viewed[file.path] === file.revision ? (
                <Check size={14} role="img" aria-label="viewed" />
              ) : (
                <Stat {...file} />
              )}
            </button>
          </>
        );
      })}
    </nav>
  );
}
