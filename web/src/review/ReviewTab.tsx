import { Undo2 } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";

import type { ReviewView } from "../../generated/schema";
import { refTo } from "../api/asks";
import { type Card, ownCheckpoint } from "../api/card";
import { Answers } from "../card/Answers";
import { Refused } from "../card/Refused";
import { openDialog } from "../state/dialog";
import { useQuery } from "../state/query";
import { at, inPast } from "../state/route";
import { count, shortCommit, toneOf, wantOf } from "../text/format";
import { Markdown } from "../text/Markdown";
import { Button } from "../ui/controls";
import { Pending } from "../ui/parts";
import { Attempts } from "./Attempts";
import { Changes } from "./Changes";
import { fileAt, type FileDiff } from "./diff";
import { choicesOf, commentsOf, followLines } from "./draft";
import { Drift } from "./Drift";
import { Evidence } from "./Evidence";
import { FileList } from "./FileList";
import { Findings } from "./Findings";
import { LastReview } from "./LastReview";
import { Fold, WaitingMessage } from "./Output";
import { ChangedFiles, target } from "./Place";
import { PullRequest } from "./PullRequest";
import { RequestChanges } from "./RequestChanges";
import { UnsentComments } from "./UnsentComments";
import { type Scope, useDiff } from "./useDiff";

const noFiles: FileDiff[] = [];

/** Why the card waits, unless that is just for this review. */
function Trouble({ card }: { card: Card }) {
  const waiting = ownCheckpoint(card);
  if (!waiting || waiting.kind === "review") return null;
  return (
    <div class={`checkpoint ${toneOf(waiting)}`}>
      <h3>{wantOf(waiting)}</h3>
      <WaitingMessage waiting={waiting} />
    </div>
  );
}

function Report({ review }: { review?: ReviewView }) {
  if (!review?.report) return null;
  const head = (
    <>
      <strong>The executor's report</strong>
      <span class="muted small">Its own claims</span>
    </>
  );
  return (
    <Fold head={head}>
      <Markdown text={review.report} />
    </Fold>
  );
}

/** Work that is in a pull request has no checkpoint, and can still be sent back. */
function Verdict({ card }: { card: Card }) {
  const waiting = ownCheckpoint(card);
  const isOnOffer = card.stage === "deliver" && card.pull_request?.state === "open";
  if ((!waiting && !isOnOffer) || inPast.value) return null;
  const comments = commentsOf(card.id).length;
  const fixes = choicesOf(card).filter(({ choice }) => choice === "fix").length;
  const summary = [
    waiting?.commit && `Commit ${shortCommit(waiting.commit)}`,
    comments > 0 && count(comments, "comment"),
    fixes > 0 && `${count(fixes, "finding")} to fix`,
  ];
  return (
    <div class="sheet-foot" role="group" aria-label="Your decision">
      <span class="muted grow">{summary.filter(Boolean).join(" · ")}</span>
      {waiting ? (
        <Answers card={card} waiting={waiting} />
      ) : (
        <Button icon={Undo2} onClick={() => openDialog(<RequestChanges card={card} />)}>
          Request changes
        </Button>
      )}
    </div>
  );
}

/** An approval is worth comparing with only once the work has come back. */
function lastReviewOf({ stage }: Card, review?: ReviewView) {
  const last = review?.last_review;
  return last?.is_approval && stage !== "doing" && stage !== "review" ? null : last;
}

/** The diff against the base, and that since the last review if there was one. */
function useDiffs(card: Card, hasLastReview: boolean) {
  const all = useDiff(card, "all");
  const since = useDiff(card, hasLastReview ? "since-review" : null);
  const [picked, setScope] = useState<Scope>("all");
  const scope = hasLastReview ? picked : "all";

  useEffect(() => {
    if (all.data && !inPast.value) followLines(card, all.data);
  }, [all.data]);
  // A link may lead to a file that has not changed since.
  useEffect(
    () =>
      target.subscribe((wanted) => {
        if (wanted && !fileAt(since.data ?? noFiles, wanted.file)) setScope("all");
      }),
    [since.data],
  );
  return { all, since, scope, setScope, shown: scope === "all" ? all : since };
}

export function ReviewTab({ card }: { card: Card }) {
  const options = { at: at.value, version: card };
  const { data: review, problem } = useQuery("review", refTo(card.id), options);
  const last = lastReviewOf(card, review);
  const { all, since, scope, setScope, shown } = useDiffs(card, !!last);
  const showChangesSince = () => {
    setScope("since-review");
    document.querySelector(".review-main > [aria-label=Changes]")?.scrollIntoView();
  };
  return (
    <ChangedFiles.Provider value={all.data ?? noFiles}>
      <div class="review-tab">
        {!!shown.data?.length && <FileList card={card.id} files={shown.data} />}
        <div class="review-main">
          <Trouble card={card} />
          <Evidence card={card} commands={review?.commands} />
          {problem && <Pending problem={problem} />}
          {card.pull_request && review && (
            <PullRequest request={card.pull_request} threads={review.threads} />
          )}
          {last && <LastReview review={last} since={since} onShowChanges={showChangesSince} />}
          <Refused card={card} />
          <Drift lines={card.drift ?? []} />
          <Findings card={card} />
          {review && (
            <Attempts card={card} attempts={review.attempts} reason={review.choice_reason} />
          )}
          <Report review={review} />
          <UnsentComments card={card.id} />
          <Changes
            card={card}
            scope={scope}
            diff={shown}
            newSinceReview={since.data}
            threads={last?.threads}
            onScope={last ? setScope : undefined}
          />
        </div>
      </div>
      {all.data && <Verdict card={card} />}
    </ChangedFiles.Provider>
  );
}
