// How each of the daemon's verbs looks, and what it sends. Which ones a card takes, the daemon says.

import {
  Check,
  CircleDollarSign,
  GitMerge,
  ListChecks,
  type LucideIcon,
  Play,
  RotateCcw,
  RotateCw,
  Square,
  TriangleAlert,
  Undo2,
} from "lucide-preact";

import type { AnswerView, Verb, WaitingView } from "../../generated/schema";
import { refTo } from "../api/asks";
import type { Card } from "../api/card";
import { commentsOf, sendWithComments } from "../review/draft";
import { RejectDialog } from "../review/RejectDialog";
import { RequestChanges } from "../review/RequestChanges";
import { command } from "../state/command";
import { openDialog } from "../state/dialog";
import { go } from "../state/route";
import { askFirst } from "../ui/Confirm";
import { Button } from "../ui/controls";
import { approve } from "./approving";
import { saveEdit } from "./edit";
import { LandDialog } from "./LandDialog";
import { LimitDialog } from "./LimitDialog";
import { ResumeDialog } from "./ResumeDialog";

export interface Offer {
  card: Card;
  answer: AnswerView;
  /** The checkpoint that it answers, if any. */
  waiting?: WaitingView;
}

interface Control {
  label: string;
  icon?: LucideIcon;
  /** It ends the work, and so stands back. */
  isQuiet?: boolean;
  take(): unknown;
}

/** These open a view, or need a form of their own. */
export const linkVerbs = ["show", "watch", "diff", "answer"] as const satisfies Verb[];
type ButtonVerb = Exclude<Verb, (typeof linkVerbs)[number]>;

const scopeOf = ({ waiting }: Offer) => ({ checkpoint: waiting?.number });
const hasComments = ({ card }: Offer) => commentsOf(card.id).length > 0;

function confirmed(offer: Offer, action: string, run: () => unknown): void {
  const says = <p>{offer.answer.effect}</p>;
  askFirst({ title: `#${offer.card.id}: ${offer.card.title}`, says, action, isRisky: true }, run);
}

async function retry(offer: Offer): Promise<void> {
  const { id } = offer.card;
  await sendWithComments(id, "", (hint) =>
    command("retry", { ...refTo(id), hint }, scopeOf(offer)),
  );
}

async function revert({ card }: Offer): Promise<void> {
  const filed = await command("revert", refTo(card.id));
  if (filed) go({ view: "card", id: filed.id });
}

function approvalLabel(offer: Offer): string {
  if (offer.answer.is_override) return "Override and approve";
  return hasComments(offer) ? "Approve, and drop the comments" : "Approve";
}

function controlsFor(offer: Offer): Record<ButtonVerb, Control> {
  const { card, answer, waiting } = offer;
  const [ref, scope] = [refTo(card.id), scopeOf(offer)];
  return {
    approve: {
      label: approvalLabel(offer),
      icon: answer.is_override ? TriangleAlert : Check,
      take: () => waiting && approve(card, waiting, answer),
    },
    "request-changes": {
      label: "Request changes",
      icon: Undo2,
      take: () => openDialog(<RequestChanges card={card} />),
    },
    retry: {
      label: hasComments(offer) ? "Retry with the comments" : "Retry",
      icon: RotateCw,
      take: () =>
        answer.effect ? confirmed(offer, "Yes, retry", () => retry(offer)) : retry(offer),
    },
    recheck: { label: "Recheck", icon: ListChecks, take: () => command("recheck", ref, scope) },
    tick: {
      label: "I have done it",
      icon: Check,
      take: () => command("tick", { ...ref, task: waiting?.task }),
    },
    stop: { label: "Stop", icon: Square, take: () => command("stop", ref, scope) },
    choose: {
      label: `Choose attempt #${answer.attempt}`,
      take: () =>
        confirmed(offer, "Yes, choose it", () =>
          command("choose", { attempt: String(answer.attempt) }, scope),
        ),
    },
    "raise-limit": {
      label: "Raise the limit",
      icon: CircleDollarSign,
      take: () =>
        answer.limit && openDialog(<LimitDialog card={card} limit={answer.limit} scope={scope} />),
    },
    "back-to-inbox": {
      label: "Back to Inbox",
      isQuiet: true,
      take: () =>
        confirmed(offer, "Move to Inbox", () => command("move", { ...ref, to: "inbox" }, scope)),
    },
    reject: {
      label: "Reject card",
      isQuiet: true,
      take: () => openDialog(<RejectDialog card={card} />),
    },
    resume: {
      label: "Resume",
      icon: Play,
      take: () => openDialog(<ResumeDialog card={card} action="Resume" />),
    },
    land: {
      label: "Land",
      icon: GitMerge,
      take: () => openDialog(<LandDialog card={card} effect={answer.effect} />),
    },
    revert: {
      label: "Revert",
      icon: RotateCcw,
      take: () => confirmed(offer, "Yes, revert", () => revert(offer)),
    },
  };
}

export function isButtonVerb(verb: Verb): verb is ButtonVerb {
  return !(linkVerbs as readonly Verb[]).includes(verb);
}

export function VerbButton({ isPrimary, ...offer }: Offer & { isPrimary?: boolean }) {
  const { verb } = offer.answer;
  if (!isButtonVerb(verb)) return null;
  const { label, icon, isQuiet, take } = controlsFor(offer)[verb];
  // An agent that goes on must see what stands in the open editor.
  const press = async () => (verb === "stop" || (await saveEdit(offer.card.id))) && take();
  return (
    <Button
      tone={isQuiet ? "quiet" : isPrimary ? "primary" : undefined}
      icon={icon}
      onClick={press}
    >
      {label}
    </Button>
  );
}
