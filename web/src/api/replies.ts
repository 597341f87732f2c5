// The daemon's other replies, as far as the page reads them.

import type { Card, Difficulty, Stage } from "./card";

export interface Problem {
  code: string;
  message: string;
  hint: string;
}

export interface LogEvent {
  seq: number;
  time: string;
  card: number | null;
  type: string;
  actor: { kind: string; name: string };
  data: Record<string, unknown>;
}

export interface Board {
  seq: number;
  cards: Card[];
}

export interface Change {
  seq: number;
  cards?: Card[];
  events?: LogEvent[];
}

export interface Activity {
  card: number;
  run: number;
  text: string;
}

export interface Move {
  to: Stage;
  refusal: Problem | null;
}

export interface CardType {
  name: string;
  stages: Stage[];
  role: string;
  asks: boolean;
  sections: { stage: Stage; role: string; sections: string[] }[];
}

export interface ProjectSettings {
  account: string;
  delivery: string;
  workspace_mode: string;
  model_tier: string;
  dynamic_routing: boolean;
  routing_table: { tier: string; difficulty: Difficulty; model: string }[];
}

export interface Account {
  name: string;
  kind: string;
  network: boolean;
  web_search: boolean;
  sandbox: "off" | "bubblewrap";
  models: { name: string; model: string }[];
}

export interface Catalog {
  projects: { name: string; root: string; settings: ProjectSettings | null }[];
  types: CardType[];
  accounts: Account[];
  efforts: { difficulty: Difficulty; effort: string }[];
}

export interface SimilarCard {
  id: number;
  title: string;
  files: string[];
}

export interface Suggestions {
  project: string | null;
  type: string | null;
  difficulty: Difficulty | null;
  start_now: boolean | null;
  duplicates: SimilarCard[];
  overlaps: SimilarCard[];
}

export interface Frame {
  command: string;
  records: LogEvent[];
  changes: { what: string; before: string | null; after: string | null }[];
}

export interface Span {
  kind: "run" | "step" | "person" | "queue";
  name: string;
  card: number;
  run: number | null;
  start: string;
  took_seconds: number;
  cost_usd: number | null;
}

export interface Timeline {
  frames: Frame[];
  spans: Span[];
}

export interface Mission {
  status: string;
  wave: number | null;
  waves: number;
  percent: number;
  commits: number;
  budget_usd: number | null;
  remaining_seconds: number;
}

export interface Disc {
  role: string;
  account: string;
  model: string | null;
  effort: string;
  reason: string;
  prompt: string;
  transcript: string;
  errors: string;
  report: string;
}

export interface Setting {
  key: string;
  /** JSON. */
  value: string;
  source: string;
}
