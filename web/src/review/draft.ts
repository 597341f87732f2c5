// A review in the making: comments on lines, choices for findings, and a note.

import type { Choice, FindingChoice, FindingView } from "../../generated/schema";
import type { Card } from "../api/card";
import { kept } from "../state/kept";
import type { Line } from "./diff";

export interface Comment {
  path: string;
  /** With its text, so that the comment still makes sense once the line has moved. */
  line: Line;
  text: string;
  isBeingWritten: boolean;
}

interface Review {
  comments: Comment[];
  choices: Record<string, Choice>;
}

export const reviewOf = (card: number) =>
  kept<Review>(`review.${card}`, { comments: [], choices: {} });
export const noteOf = (card: number) => kept(`note.${card}`, "");

function revise(card: number, change: Partial<Review>): void {
  reviewOf(card).set({ ...reviewOf(card).value, ...change });
}

/** Those that say something. */
export function commentsOf(card: number): Comment[] {
  return reviewOf(card).value.comments.filter(({ text }) => text.trim());
}

export function forgetReview(card: number): void {
  reviewOf(card).clear();
  noteOf(card).clear();
}

export function isOn(comment: Comment, path: string, line: Line): boolean {
  const { before, after, text } = comment.line;
  return (
    comment.path === path && before === line.before && after === line.after && text === line.text
  );
}

/** Adds the comment, or replaces the one on its line. */
export function putComment(card: number, comment: Comment): void {
  const { comments } = reviewOf(card).value;
  const index = comments.findIndex((other) => isOn(other, comment.path, comment.line));
  revise(card, { comments: index < 0 ? [...comments, comment] : comments.with(index, comment) });
}

export function dropComment(card: number, { path, line }: Comment): void {
  const { comments } = reviewOf(card).value;
  revise(card, { comments: comments.filter((other) => !isOn(other, path, line)) });
}

export function whereIs({ path, line }: Pick<Comment, "path" | "line">): string {
  return line.after === undefined ? `${path}:${line.before} (removed)` : `${path}:${line.after}`;
}

/** What the agent is told: the note, then each comment under the line that it is about. */
export function fullNote(card: number): string {
  const quoted = commentsOf(card).map(
    (one) => `${whereIs(one)}\n> ${one.line.text.trim()}\n\n${one.text.trim()}`,
  );
  return [noteOf(card).value.trim(), ...quoted].filter(Boolean).join("\n\n");
}

/** Numbers start again with each review, so a choice is tied to the commit and the title too. */
function keyOf(card: Card, finding: FindingView): string {
  return [card.verification?.commit, finding.number, finding.title].join(" ");
}

export function choiceFor(card: Card, finding: FindingView): Choice {
  return reviewOf(card.id).value.choices[keyOf(card, finding)] ?? finding.choice;
}

export function choose(card: Card, finding: FindingView, choice: Choice): void {
  const { choices } = reviewOf(card.id).value;
  revise(card.id, { choices: { ...choices, [keyOf(card, finding)]: choice } });
}

export function choicesOf(card: Card): FindingChoice[] {
  return (card.findings ?? []).map((finding) => ({
    finding: finding.number,
    choice: choiceFor(card, finding),
  }));
}
