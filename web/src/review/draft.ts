// A review in the making: comments on lines, choices for findings, and a note. It belongs to the
// work of one start of a card, and is void once that card has been started afresh.

import { signal } from "@preact/signals";

import type { Choice, FindingChoice, FindingView } from "../../generated/schema";
import type { Card } from "../api/card";
import { type Kept, kept } from "../state/kept";
import { liveCards } from "../state/live";
import { type Anchor, anchorAt, isAt, locate } from "./anchor";
import { fileAt, type FileDiff, type Line } from "./diff";

export interface Comment {
  id: string;
  path: string;
  anchor: Anchor;
  text: string;
  isBeingWritten: boolean;
  /** Its line is no longer in the diff. */
  isOutdated: boolean;
}

interface Review {
  /** The card's `started_at`. Unknown for a hidden card that the page has not heard of. */
  started?: string | null;
  note: string;
  comments: Comment[];
  choices: Record<string, Choice>;
}

const blank: Review = { note: "", comments: [], choices: {} };
const storedFor = (card: number) => kept(`review-draft.${card}`, blank);

/** The last card whose diff was on show. A hidden one may not be among the live cards. */
const lastShown = signal<Card | null>(null);

function startOf(card: number): Review["started"] {
  const known = liveCards.value?.get(card) ?? lastShown.value;
  return known?.id === card ? (known.started_at ?? null) : undefined;
}

function isVoid({ started }: Review, now: Review["started"]): boolean {
  return started !== undefined && now !== undefined && started !== now;
}

export function reviewOf(card: number): { value: Review } {
  const stored = storedFor(card).value;
  return { value: isVoid(stored, startOf(card)) ? blank : stored };
}

function revise(card: number, change: Partial<Review>): void {
  storedFor(card).set({ started: startOf(card), ...reviewOf(card).value, ...change });
}

export function forgetReview(card: number): void {
  storedFor(card).clear();
}

export function noteOf(card: number): Kept<string> {
  return {
    get value() {
      return reviewOf(card).value.note;
    },
    set: (note) => revise(card, { note }),
    clear: () => revise(card, { note: "" }),
  };
}

/** Those that say something. */
export function commentsOf(card: number): Comment[] {
  return reviewOf(card).value.comments.filter(({ text }) => text.trim());
}

export function isOn(comment: Comment, path: string, line: Line): boolean {
  return comment.path === path && !comment.isOutdated && isAt(comment.anchor, line);
}

/** Adds the comment, or replaces it. */
export function putComment(card: number, comment: Comment): void {
  const { comments } = reviewOf(card).value;
  const index = comments.findIndex(({ id }) => id === comment.id);
  revise(card, { comments: index < 0 ? [...comments, comment] : comments.with(index, comment) });
}

/** Opens the line's comment, or a new one, for writing. */
export function beginComment(card: number, file: FileDiff, line: Line): void {
  const { path } = file;
  const comment = reviewOf(card).value.comments.find((one) => isOn(one, path, line)) ?? {
    id: crypto.randomUUID(),
    path,
    anchor: anchorAt(file, line),
    text: "",
    isOutdated: false,
  };
  putComment(card, { ...comment, isBeingWritten: true });
}

export function dropComment(card: number, { id }: Comment): void {
  revise(card, { comments: reviewOf(card).value.comments.filter((other) => other.id !== id) });
}

/** Moves each comment to where its line is in the card's present diff. */
export function followLines(card: Card, files: FileDiff[]): void {
  lastShown.value = card;
  const { comments } = reviewOf(card.id).value;
  const taken = new Set<Line>();
  const follow = (comment: Comment): Comment => {
    const file = fileAt(files, comment.path);
    const line = file && locate(file, comment.anchor);
    if (!line || taken.has(line)) return { ...comment, isOutdated: true };
    taken.add(line);
    return { ...comment, path: file.path, anchor: anchorAt(file, line), isOutdated: false };
  };
  if (comments.length > 0) revise(card.id, { comments: comments.map(follow) });
}

export function whereIs({ path, anchor, isOutdated }: Comment): string {
  const state = anchor.isRemoved ? " (removed)" : isOutdated ? " (outdated)" : "";
  return `${path}:${anchor.number}${state}`;
}

/** The text, then each comment in the form that effects/cards/remarks.hpp reads. */
function withComments(card: number, text: string): string {
  const remarks = commentsOf(card).map(
    (one, index) =>
      `remark-${index + 1} on ${whereIs(one)}\n> ${one.anchor.quote}\n\n${one.text.trim()}`,
  );
  return [text.trim(), ...remarks].filter(Boolean).join("\n\n");
}

/** What the agent is told when changes are requested. */
export function fullNote(card: number): string {
  return withComments(card, noteOf(card).value);
}

/** For any answer that takes a message. Once it is taken, the comments that went with it are gone. */
export async function sendWithComments<T>(
  card: number,
  text: string,
  send: (message: string) => Promise<T>,
): Promise<T> {
  const sent = commentsOf(card);
  const result = await send(withComments(card, text));
  if (result) for (const comment of sent) dropComment(card, comment);
  return result;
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
