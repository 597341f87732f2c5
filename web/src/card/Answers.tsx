// The ways on from a checkpoint, as the daemon lists them.

import { FileDiff } from "lucide-preact";

import type { Verb, WaitingView } from "../../generated/schema";
import { refTo } from "../api/asks";
import type { Card } from "../api/card";
import { choicesOf, commentsOf } from "../review/draft";
import { useQuery } from "../state/query";
import { cardLink, inPast, page } from "../state/route";
import { cards } from "../state/shown";
import { VerbButton } from "./verbs";

export function takes(waiting: WaitingView, verb: Verb): boolean {
  return waiting.answers?.some((answer) => answer.verb === verb) ?? false;
}

/** The step of a guided card that is the person's to take. */
export function stepOf(waiting: WaitingView): number | undefined {
  return waiting.subject === "step" ? (waiting.task ?? undefined) : undefined;
}

interface Props {
  card: Card;
  waiting: WaitingView;
  /** It stands under the checkpoint's message and its form for an answer, and not under the diff. */
  offersDiff?: boolean;
}

function Links({ waiting, offersDiff }: Omit<Props, "card">) {
  const isOnItsCard = page.value.view === "card" && page.value.id === waiting.card;
  const needsItsText = takes(waiting, "show") || takes(waiting, "watch");
  return (
    <>
      {offersDiff && takes(waiting, "diff") && (
        <a class="button" href={cardLink(waiting.card, "review")}>
          <FileDiff size={15} aria-hidden /> See the changes
        </a>
      )}
      {needsItsText && !isOnItsCard && (
        <a class="button" href={cardLink(waiting.card)}>
          Open the card
        </a>
      )}
      {!offersDiff && takes(waiting, "answer") && (
        <a class="button primary" href={cardLink(waiting.card)}>
          Answer the question
        </a>
      )}
    </>
  );
}

/** A subcard of a hidden mission is not among the board's cards. */
function useOwner(shown: Card, waiting: WaitingView): Card | undefined {
  const known = waiting.card === shown.id ? shown : cards.value.get(waiting.card);
  const { data } = useQuery("show", known ? null : refTo(waiting.card), { version: shown });
  return known ?? data;
}

export function Answers({ card: shown, waiting, offersDiff }: Props) {
  const card = useOwner(shown, waiting);
  if (!card || inPast.value) return null;

  const isOfWork = waiting.subject === "work";
  const mustFix = isOfWork && choicesOf(card).some(({ choice }) => choice === "fix");
  const sendsBack =
    (mustFix || commentsOf(card.id).length > 0) && takes(waiting, "request-changes");
  const answers = (waiting.answers ?? []).filter(({ verb }) => verb !== "approve" || !mustFix);
  const likeliest = answers.find(({ verb }) => verb !== "show" && verb !== "diff");
  const primary = sendsBack ? "request-changes" : !likeliest?.is_override && likeliest?.verb;
  return (
    <div class="row wrap answers">
      <Links waiting={waiting} offersDiff={offersDiff} />
      {answers.map((answer) => (
        <VerbButton
          key={`${waiting.number} ${answer.verb} ${answer.attempt}`}
          card={card}
          waiting={waiting}
          answer={answer}
          isPrimary={answer.verb === primary}
        />
      ))}
    </div>
  );
}
