import type { AnswerView, WaitingView } from "../../generated/schema";
import { refTo } from "../api/asks";
import type { Card } from "../api/card";
import { choicesOf, commentsOf, forgetReview } from "../review/draft";
import { command } from "../state/command";
import { count } from "../text/format";
import { askFirst } from "../ui/Confirm";

/** What becomes of the review in the making. */
function fateOfReview(card: Card, waiting: WaitingView): string[] {
  const choices = waiting.subject === "work" ? choicesOf(card) : [];
  const having = (wanted: string) => choices.filter(({ choice }) => choice === wanted).length;
  const [later, dropped, comments] = [having("later"), having("drop"), commentsOf(card.id).length];
  return [
    later > 0 ? `Left for a follow-up card: ${count(later, "finding")}.` : "",
    dropped > 0 ? `Accepted without a fix: ${count(dropped, "finding")}.` : "",
    comments > 0 ? `Dropped without being sent: ${count(comments, "comment")}.` : "",
  ].filter(Boolean);
}

async function send(card: Card, waiting: WaitingView): Promise<void> {
  const choices = waiting.subject === "work" ? choicesOf(card) : [];
  // Naming the commit on show keeps the approval from covering a later one.
  const fields = { ...refTo(card.id), commit: waiting.commit ?? undefined, choices };
  if (await command("approve", fields, { checkpoint: waiting.number })) forgetReview(card.id);
}

/** By its button, or by a move across the gate. */
export function approve(card: Card, waiting: WaitingView, answer: AnswerView): void {
  const sentences = [...(answer.effect ? [answer.effect] : []), ...fateOfReview(card, waiting)];
  if (sentences.length === 0) return void send(card, waiting);
  const question = {
    title: `${answer.is_override ? "Override and approve" : "Approve"} #${card.id}?`,
    says: sentences.map((sentence) => <p>{sentence}</p>),
    action: answer.is_override ? "Yes, override" : "Yes, approve",
    isRisky: answer.is_override,
  };
  askFirst(question, () => send(card, waiting));
}
