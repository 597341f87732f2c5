// Each request that the page makes: its fields, and its result.

import type * as Schema from "../../generated/schema";

/** In a request any key may be left out, at any depth. */
type Input<T> = T extends unknown[]
  ? Input<T[number]>[]
  : { [Key in keyof T]?: Input<T[Key]> | null };

type CardAsk =
  | "answer"
  | "approve"
  | "changes"
  | "choose"
  | "delete-card"
  | "edit-card"
  | "fire"
  | "fork"
  | "land"
  | "move"
  | "new-card"
  | "promote"
  | "raise-limit"
  | "recheck"
  | "refine"
  | "reject"
  | "reopen"
  | "restore-card"
  | "retry"
  | "revert"
  | "run"
  | "say"
  | "show"
  | "start"
  | "stop"
  | "tick"
  | "untick";

interface Results extends Record<CardAsk, Schema.CardView> {
  catalog: Schema.Catalog;
  "config-list": Schema.SettingList;
  "config-set": Schema.SettingList;
  diff: Schema.Output;
  digest: Schema.Digest;
  disc: Schema.Disc;
  list: Schema.CardList;
  log: Schema.LogPage;
  missions: Schema.MissionList;
  moves: Schema.MoveList;
  output: Schema.Output;
  preview: Schema.Preview;
  review: Schema.ReviewView;
  spending: Schema.Spending;
  suggest: Schema.Suggestions;
  tests: Schema.TestList;
  timeline: Schema.Timeline;
}

export type Ask = keyof Results;
export type Fields<A extends Ask> = Input<Schema.AskMembers[A]>;
export type Result<A extends Ask> = Results[A];

export function refTo(card: number): { ref: string } {
  return { ref: String(card) };
}
