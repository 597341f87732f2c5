import { FileDiff as FileIcon } from "lucide-preact";
import { useMemo } from "preact/hooks";

import type { Thread } from "../../generated/schema";
import type { Card } from "../api/card";
import { kept } from "../state/kept";
import type { Answer } from "../state/query";
import { Radios } from "../ui/controls";
import { Empty, Pending, Section } from "../ui/parts";
import { anchorOf, locate } from "./anchor";
import { fileAt, type FileDiff, type Line } from "./diff";
import { TotalStat } from "./FileList";
import { Files } from "./FileView";
import type { Layout } from "./HunkView";
import { lineAsReviewed } from "./LastReview";
import { Reviewed } from "./Remarks";
import type { Scope } from "./useDiff";

const layout = kept<Layout>("diff-layout", "unified");
const scopes = { all: "All changes", "since-review": "Since your review" };

function placeThreads(threads: Thread[], files: FileDiff[], scope: Scope): Map<Line, Thread> {
  const placed = new Map<Line, Thread>();
  for (const thread of threads) {
    const file = fileAt(files, thread.file);
    if (!file) continue;
    const line = scope === "all" ? locate(file, anchorOf(thread)) : lineAsReviewed(file, thread);
    if (line) placed.set(line, thread);
  }
  return placed;
}

interface Props {
  card: Card;
  scope: Scope;
  /** The diff of that scope. */
  diff: Answer<FileDiff[]>;
  newSinceReview?: FileDiff[];
  threads?: Thread[];
  /** Left out where there is no earlier review. */
  onScope?: (scope: Scope) => void;
}

export function Changes({ card, scope, diff, newSinceReview, threads, onScope }: Props) {
  const { data: files, problem } = diff;
  const review = useMemo(
    () => ({ card, threads: placeThreads(threads ?? [], files ?? [], scope) }),
    [card, threads, files, scope],
  );
  const aside = (
    <>
      {files && <TotalStat files={files} />}
      <span class="grow" />
      {onScope && (
        <Radios
          label="Compare"
          look="segments"
          options={["all", "since-review"]}
          draw={(option) => scopes[option]}
          value={scope}
          onPick={onScope}
        />
      )}
      <Radios
        label="Layout"
        look="segments"
        options={["unified", "split"]}
        value={layout.value}
        onPick={layout.set}
      />
    </>
  );
  return (
    <Section title="Changes" aside={aside}>
      {!files && <Pending problem={problem} />}
      {files?.length === 0 && <Empty icon={FileIcon} title="No file has changed" />}
      <Reviewed.Provider value={review}>
        <Files
          key={scope}
          files={files ?? []}
          layout={layout.value}
          newSinceReview={scope === "all" ? newSinceReview : []}
        />
      </Reviewed.Provider>
    </Section>
  );
}
