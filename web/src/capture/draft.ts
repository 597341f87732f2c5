import { computed, signal } from "@preact/signals";

import type {
  CardOptions,
  Difficulty,
  Mode,
  Pin,
  RouteChoice,
  Schedule,
  Suggestions,
  Upload,
} from "../../generated/schema";
import type { Fields } from "../api/asks";
import { filter } from "../board/filter";
import { kept } from "../state/kept";
import { catalog } from "../state/live";
import { changesOf, fires } from "./schedule";

export type Start = "now" | "later";

/** What the person has written and picked. What they have not picked is absent. */
export interface Draft {
  title: string;
  body: string;
  project?: string;
  type?: string;
  difficulty?: Difficulty;
  start?: Start;
  pins: Partial<Pin>[];
  overrides: Partial<CardOptions>;
  /** Those that were ticked, and those that were typed. */
  blockers: number[];
  otherBlockers?: string;
  schedule?: Schedule;
  /** The rest is a mission's, whose goal is the body. */
  route?: RouteChoice;
  mode?: Mode;
  budget?: string;
  attempts?: string;
}

export type Kind = "card" | "idea" | "mission";

/** What the open dialog captures. Each kind has a draft of its own. */
export const capturing = signal<Kind>("card");

const empty: Draft = { title: "", body: "", pins: [], overrides: {}, blockers: [] };

export const draftOf = (kind: Kind) => kept(kind === "card" ? "capture" : `capture.${kind}`, empty);

/** That of the open dialog. */
export const draft = computed(() => draftOf(capturing.value).value);

export const lastProject = kept<string | null>("last-project", null);

export function revise(change: Partial<Draft>): void {
  draftOf(capturing.value).set({ ...draft.value, ...change });
}

export const typeTiles = ["auto", "research", "master", "agent", "guided"] as const;

export interface Choice<T> {
  value: T;
  isSuggested: boolean;
}

export interface Choices {
  project: Choice<string | undefined>;
  type: Choice<string>;
  difficulty: Choice<Difficulty>;
  start: Choice<Start>;
}

function choose<T>(picked: T | undefined, guess: T | null | undefined, otherwise: T): Choice<T> {
  return {
    value: picked ?? guess ?? otherwise,
    isSuggested: picked === undefined && guess != null,
  };
}

/** A pick, or else Grid's guess, or else the default. */
export function choicesOf(picks: Draft, guesses: Partial<Suggestions> = {}): Choices {
  const projects = catalog.value.projects.map(({ name }) => name);
  const usual = [filter.value.project, lastProject.value, projects[0]];
  const start = guesses.start_now == null ? null : guesses.start_now ? "now" : "later";
  return {
    project: choose(
      picks.project,
      guesses.project,
      usual.find((name) => projects.includes(name ?? "")) ?? undefined,
    ),
    // A guess of feature, bug or chore is left to the planner, who will have read the code.
    type: choose<string>(
      picks.type,
      typeTiles.find((type) => type === guesses.type),
      "auto",
    ),
    difficulty: choose<Difficulty>(picks.difficulty, guesses.difficulty, "normal"),
    start: choose<Start>(picks.start, start, "later"),
  };
}

export function isScheduled({ schedule }: Draft): boolean {
  return !!schedule && fires(schedule);
}

/** A pin that was set before the type was changed may be on a stage that is now skipped. */
function pinsFor(picks: Draft, type: string): Partial<Pin>[] {
  const walked = catalog.value.types.find(({ name }) => name === type)?.stages;
  return picks.pins.filter(({ stage }) => stage && (walked?.includes(stage) ?? true));
}

/** Only what was written and picked, with none of Grid's guesses. */
export function picksAsRequest(picks: Draft, attachments: Upload[]): Fields<"new-card"> {
  const { title, body, overrides, type, difficulty } = picks;
  const blockers = [...picks.blockers, ...(picks.otherBlockers?.match(/[^\s,#]+/g) ?? [])];
  const schedule = picks.schedule && isScheduled(picks) ? changesOf(picks.schedule) : undefined;
  return {
    title,
    body,
    attachments,
    start: picks.start === "now" && !schedule,
    // With no difficulty the daemon applies its guess, and marks it as one.
    changes: { ...overrides, type, difficulty, pins: pinsFor(picks, type ?? "auto"), schedule },
    links: blockers.length > 0 ? { blocked_by: blockers.join(",") } : {},
  };
}

export function requestOf(picks: Draft, choices: Choices, attachments: Upload[]) {
  return picksAsRequest(
    { ...picks, type: choices.type.value, start: choices.start.value },
    attachments,
  );
}
