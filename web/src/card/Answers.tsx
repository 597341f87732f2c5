// The buttons of a checkpoint. The daemon lists the ways on, as the commands one would type.

import { Check, FileDiff, RotateCw, Square, Undo2 } from "lucide-preact";

import type { WaitingView } from "../../generated/schema";
import { refTo } from "../api/asks";
import type { Card } from "../api/card";
import { choicesOf, commentsOf, forgetReview, sendWithComments } from "../review/draft";
import { RejectDialog } from "../review/RejectDialog";
import { RequestChanges } from "../review/RequestChanges";
import { command } from "../state/command";
import { openDialog } from "../state/dialog";
import { cardLink, inPast } from "../state/route";
import { cards } from "../state/shown";
import { Button } from "../ui/controls";
import { moveCard } from "./moving";

export function takes(waiting: WaitingView, verb: string): boolean {
  return waiting.commands?.some((line) => line.startsWith(`gridctl ${verb} `)) ?? false;
}

/** The step of a guided card that is the person's to take. */
export function stepOf(waiting: WaitingView): number | undefined {
  return waiting.subject === "step" ? (waiting.task ?? undefined) : undefined;
}

async function approve(card: Card, waiting: WaitingView): Promise<void> {
  const choices = waiting.subject === "work" ? choicesOf(card) : [];
  // Naming the commit on show keeps the approval from covering a later one.
  const commit = waiting.commit ?? undefined;
  if (await command("approve", { ...refTo(card.id), commit, choices })) forgetReview(card.id);
}

interface Props {
  card: Card;
  waiting: WaitingView;
  offersDiff?: boolean;
}

export function Answers({ card: shown, waiting, offersDiff }: Props) {
  const card = waiting.card === shown.id ? shown : cards.value.get(waiting.card);
  if (!card || inPast.value) return null;

  const ref = refTo(card.id);
  const step = stepOf(waiting);
  const isOfWork = waiting.subject === "work";
  const mustFix = isOfWork && choicesOf(card).some(({ choice }) => choice === "fix");
  const sendsBack = mustFix || commentsOf(card.id).length > 0;
  const retries = takes(waiting, "retry");
  return (
    <div class="row wrap answers">
      {offersDiff && takes(waiting, "card diff") && (
        <a class="button" href={cardLink(card.id, "review")}>
          <FileDiff size={15} aria-hidden /> See the changes
        </a>
      )}
      {step !== undefined && (
        <Button tone="primary" icon={Check} onClick={() => command("tick", { ...ref, task: step })}>
          I have done it
        </Button>
      )}
      {retries && (
        <Button
          tone="primary"
          icon={RotateCw}
          onClick={() =>
            sendWithComments(card.id, "", (hint) => command("retry", { ...ref, hint }))
          }
        >
          {commentsOf(card.id).length > 0 ? "Retry with the comments" : "Retry"}
        </Button>
      )}
      {takes(waiting, "approve") && !mustFix && (
        <Button
          tone={sendsBack || retries ? undefined : "primary"}
          icon={Check}
          onClick={() => approve(card, waiting)}
        >
          {sendsBack ? "Approve, and drop the comments" : "Approve"}
        </Button>
      )}
      {(takes(waiting, "request-changes") || sendsBack) && (
        <Button
          tone={sendsBack ? "primary" : undefined}
          icon={Undo2}
          onClick={() => openDialog(<RequestChanges card={card} />)}
        >
          Request changes
        </Button>
      )}
      {takes(waiting, "stop") && (
        <Button icon={Square} onClick={() => command("stop", ref)}>
          Stop
        </Button>
      )}
      {isOfWork && (
        <Button tone="quiet" onClick={() => moveCard(card, "inbox")}>
          Back to Inbox
        </Button>
      )}
      {takes(waiting, "reject") && (
        <Button tone="quiet" onClick={() => openDialog(<RejectDialog card={card} />)}>
          Reject card
        </Button>
      )}
    </div>
  );
}
