// What the checks, the reviewer and the person have to say about a line.

import { useComputed } from "@preact/signals";
import { createContext } from "preact";

import type { Thread } from "../../generated/schema";
import type { Card, Place } from "../api/card";
import { inPast } from "../state/route";
import { label } from "../text/format";
import { Sentence } from "../text/Sentence";
import { CommentBox } from "./CommentBox";
import { Conversation } from "./Conversation";
import type { Line } from "./diff";
import { isOn, reviewOf } from "./draft";
import { SeverityChip } from "./Findings";
import { wordsBefore } from "./Output";

export interface UnderReview {
  card: Card;
  /** The last review's comments, at the lines that they were found on. */
  threads: Map<Line, Thread>;
}

/** Null around a diff that is only there to be read. */
export const Reviewed = createContext<UnderReview | null>(null);

/** Those of the checks and of the reviewer. */
export function remarksAt(card: Card, isHere: (place: Place) => boolean) {
  const { gaps = [], warnings = [], evidence } = card.verification ?? {};
  return {
    findings: card.findings?.filter(isHere) ?? [],
    gaps: [...gaps, ...warnings].filter(isHere),
    survivors: evidence?.survivors.filter(isHere) ?? [],
  };
}

interface Props {
  review: UnderReview;
  path: string;
  line: Line;
}

export function Remarks({ review: { card, threads }, path, line }: Props) {
  const { findings, gaps, survivors } = remarksAt(
    card,
    (place) => place.file === path && !!place.line && place.line === line.after,
  );
  const thread = threads.get(line);
  // Computed, so that typing one comment does not draw every other line again.
  const comment = useComputed(() =>
    reviewOf(card.id).value.comments.find((one) => isOn(one, path, line)),
  ).value;
  return (
    <>
      {findings.map((finding) => (
        <p class="remark row">
          <SeverityChip finding={finding} /> {finding.title}
        </p>
      ))}
      {gaps.map((gap) => (
        <p class="remark row">
          <span class="chip attention">{label(gap.kind)}</span>
          <span>
            <Sentence text={wordsBefore(gap.output, gap.reason).replace(/:$/, "")} />
          </span>
        </p>
      ))}
      {survivors.map((survivor) => (
        <p class="remark row">
          <span class="chip attention">Mutant</span>
          <span>
            <Sentence text={`No test noticed: ${survivor.change}`} />
          </span>
        </p>
      ))}
      {thread && (
        <div class="remark">
          <Conversation thread={thread} />
        </div>
      )}
      {comment && !inPast.value && <CommentBox card={card.id} comment={comment} />}
    </>
  );
}
