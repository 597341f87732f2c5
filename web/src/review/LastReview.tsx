// The person's last review: each comment, its answer, and beside them what became of its line.

import { useMemo } from "preact/hooks";

import type { LastReview as Review, Thread } from "../../generated/schema";
import type { Answer } from "../state/query";
import { moment, placeOf, shortCommit } from "../text/format";
import { Button } from "../ui/controls";
import { Pending, Section } from "../ui/parts";
import { quoteOf } from "./anchor";
import { Conversation } from "./Conversation";
import { fileAt, type FileDiff, type Hunk, type Line, linesOf } from "./diff";
import { TotalStat } from "./FileList";
import { HunkView } from "./HunkView";

const linesAbove = 2;
const linesBelow = 9;

/** In a diff since the review, the old side is the commit that was commented on. */
export function lineAsReviewed(file: FileDiff, thread: Thread): Line | undefined {
  if (thread.is_on_removed_line) return undefined;
  const quote = thread.quote ?? "";
  return linesOf(file).find((line) => line.before === thread.line && quoteOf(line) === quote);
}

function excerptAround(file: FileDiff, thread: Thread): Hunk | undefined {
  const line = lineAsReviewed(file, thread);
  const lines = file.hunks.find((hunk) => line && hunk.lines.includes(line))?.lines;
  if (!line || !lines) return undefined;
  const index = lines.indexOf(line);
  return { header: "", lines: lines.slice(Math.max(0, index - linesAbove), index + linesBelow) };
}

function Outcome({ thread, files }: { thread: Thread; files: FileDiff[] }) {
  const file = fileAt(files, thread.file);
  const excerpt = useMemo(() => file && excerptAround(file, thread), [file, thread]);
  if (file && excerpt)
    return (
      <div class="file">
        <HunkView file={file} hunk={excerpt} layout="unified" />
      </div>
    );
  return (
    <div class="stack">
      {thread.quote && <pre>{thread.quote}</pre>}
      <p class="muted small">
        {file ? "This file has changed in other places." : "This file has not changed."}
      </p>
    </div>
  );
}

function ThreadRow({ thread, files }: { thread: Thread; files?: FileDiff[] }) {
  return (
    <li class="thread">
      <div class="stack">
        <p class="row wrap">
          <span class="place muted">{placeOf(thread)}</span>
          {!thread.answer && <span class="chip">No answer</span>}
        </p>
        <Conversation thread={thread} />
      </div>
      {files && <Outcome thread={thread} files={files} />}
    </li>
  );
}

interface Props {
  review: Review;
  since: Answer<FileDiff[]>;
  onShowChanges: () => void;
}

export function LastReview({ review, since: { data: files, problem }, onShowChanges }: Props) {
  const { time, commit, is_approval: isApproval, note, summary, threads } = review;
  const aside = (
    <span class="muted small">
      You {isApproval ? "approved" : "sent back"} <code>{shortCommit(commit)}</code>
      {time && ` on ${moment(time)}`}
    </span>
  );
  return (
    <Section title="Since your last review" aside={aside}>
      <ul class="boxed">
        <li class="row wrap">
          {!files && <Pending problem={problem} />}
          {files?.length === 0 && <span class="muted">No file has changed.</span>}
          {!!files?.length && (
            <>
              <TotalStat files={files} />
              <span class="grow" />
              <Button onClick={onShowChanges}>Show only these changes</Button>
            </>
          )}
        </li>
        {(note ?? summary) && (
          <li>
            <Conversation thread={{ name: "Your note", text: note ?? "", answer: summary }} />
          </li>
        )}
        {threads.map((thread) => (
          <ThreadRow key={thread.key} thread={thread} files={files} />
        ))}
      </ul>
    </Section>
  );
}
