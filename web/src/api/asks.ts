// Each request that the page makes: its fields, and its result.

import type { Card, Choice, Difficulty, Overrides, Stage } from "./card";
import type * as Reply from "./replies";

export interface Upload {
  name: string;
  /** Base64. */
  content: string;
}

export interface FindingChoice {
  finding: number;
  choice: Choice;
}

interface CardFields {
  title?: string;
  body?: string;
  changes?: Overrides & { type?: string; difficulty?: Difficulty };
  links?: { blocked_by?: string };
  attachments?: Upload[];
}

interface Ref {
  ref: string;
}

type Nothing = Record<string, never>;

interface Asks {
  answer: [Ref & { answer: string }, Card];
  approve: [Ref & { commit?: string; choices?: FindingChoice[] }, Card];
  catalog: [Nothing, Reply.Catalog];
  changes: [Ref & { note: string; choices?: FindingChoice[] }, Card];
  "config-list": [Nothing, { settings: Reply.Setting[] }];
  "config-set": [{ key: string; value: string; in_workspace: boolean }, unknown];
  "delete-card": [Ref, Card];
  diff: [Ref, { text: string }];
  disc: [{ run: number }, Reply.Disc];
  "edit-card": [Ref & CardFields & { project?: string }, Card];
  fire: [Ref, Card];
  fork: [Ref & { from: { seq: number }; note: string }, Card];
  list: [{ search: string; all: boolean }, { cards: Card[] }];
  log: [{ after: number }, Reply.LogEvent[]];
  missions: [Ref, { missions: Reply.Mission[] }];
  move: [Ref & { to: Stage; why?: string }, Card];
  moves: [Ref, { moves: Reply.Move[]; walk?: Stage[] }];
  "new-card": [CardFields & { start: boolean; is_idea: boolean }, Card];
  promote: [Ref, Card];
  refine: [Ref, Card];
  reject: [Ref & { keep_branch: boolean; why: string }, Card];
  "restore-card": [Ref, Card];
  retry: [Ref & { hint?: string }, Card];
  say: [Ref & { text: string }, Card];
  show: [Ref & { with_body: boolean }, Card];
  start: [Ref, Card];
  stop: [Ref, Card];
  suggest: [{ title: string; body: string }, Reply.Suggestions];
  tick: [Ref & { task: number }, Card];
  timeline: [Ref, Reply.Timeline];
}

export type Ask = keyof Asks;
export type Fields<A extends Ask> = Asks[A][0];
export type Result<A extends Ask> = Asks[A][1];

export function refTo(card: number): Ref {
  return { ref: String(card) };
}
