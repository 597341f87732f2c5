// What the model table says for a difficulty. It is only shown: the daemon chooses at each run.

import type { Difficulty, Effort } from "../api/card";
import type { ProjectSettings } from "../api/replies";

export type MaybeSettings = ProjectSettings | null | undefined;

export const usualEffort: Record<Difficulty, Effort> = {
  easy: "low",
  normal: "medium",
  hard: "high",
  "very-hard": "xhigh",
};

export function usualModel(settings: MaybeSettings, difficulty: Difficulty): string {
  const cells = settings?.dynamic_routing ? settings.routing_table : [];
  const cell = cells.find(
    (one) => one.tier === settings?.model_tier && one.difficulty === difficulty,
  );
  return cell?.model ?? "the tier's";
}
