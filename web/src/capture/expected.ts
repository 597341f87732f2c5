// What the model table says for a difficulty. It is only shown: the daemon chooses at each run.

import type { Difficulty, Settings } from "../../generated/schema";
import { catalog } from "../state/live";

export type MaybeSettings = Settings | null | undefined;

export function settingsOf(project: string | undefined): MaybeSettings {
  return catalog.value.projects.find(({ name }) => name === project)?.settings;
}

export function usualEffort(difficulty: Difficulty): string {
  return catalog.value.efforts.find((one) => one.difficulty === difficulty)?.effort ?? "the usual";
}

export function usualModel(settings: MaybeSettings, difficulty: Difficulty): string {
  const cells = settings?.dynamic_routing ? settings.routing_table : [];
  const cell = cells.find(
    (one) => one.tier === settings?.model_tier && one.difficulty === difficulty,
  );
  return cell?.model ?? "the tier's";
}
