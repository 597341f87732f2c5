import { Check, MessageSquare } from "lucide-preact";

import { kept } from "../state/kept";
import { count } from "../text/format";
import type { FileDiff } from "./diff";
import { reviewOf } from "./draft";
import { target } from "./Place";

/** The revision at which each file was marked as viewed. A later change unmarks it. */
export const viewedOf = (card: number) => kept<Record<string, string>>(`viewed.${card}`, {});

export function Stat({ added, removed }: { added: number; removed: number }) {
  return (
    <span class="stat">
      {added > 0 && <span class="good">+{added}</span>}{" "}
      {removed > 0 && <span class="bad">−{removed}</span>}
    </span>
  );
}

export function TotalStat({ files }: { files: FileDiff[] }) {
  const sum = (key: "added" | "removed") => files.reduce((total, file) => total + file[key], 0);
  return (
    <>
      <span class="muted small">{count(files.length, "file")}</span>
      <Stat added={sum("added")} removed={sum("removed")} />
    </>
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
            <button
              type="button"
              title={file.path}
              onClick={() => (target.value = { file: file.path })}
            >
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
