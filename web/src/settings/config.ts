import { signal } from "@preact/signals";

import type { SettingView } from "../../generated/schema";
import type { Fields } from "../api/asks";
import { command } from "../state/command";
import { loadCatalog } from "../state/live";
import { notify } from "../state/notices";
import { useQuery } from "../state/query";

type Value = string | boolean | string[] | null;

const saves = signal(0);

function textOf(setting: SettingView | undefined): string {
  return String(JSON.parse(setting?.value ?? "null") ?? "");
}

/** A stronger file may hold the key too. */
function outcomeOf(value: Value, inForce: SettingView | undefined): string {
  if (!inForce) return value === null ? "Removed" : "Saved";
  if (value === null) return `Cleared, so “${textOf(inForce)}” is in force`;
  if (Array.isArray(value) || textOf(inForce) === String(value)) return "Saved";
  return `Stored, but “${textOf(inForce)}” from ${inForce.source} is in force`;
}

async function save(key: string, value: Value, more: Fields<"config-set">, project?: string) {
  const text = typeof value === "string" ? value : JSON.stringify(value);
  const list = await command("config-set", { ...more, key, value: text }, { project });
  const inForce = list?.settings.find((setting) => setting.key === key);
  if (list) notify({ message: outcomeOf(value, inForce) });
  saves.value += 1;
  await loadCatalog().catch(console.warn);
  return list !== null;
}

/** Writes a key to the project's file, or else the workspace's. Null removes it. */
export function setKey(key: string, value: Value, project?: string): Promise<boolean> {
  return save(key, value, { in_workspace: !project }, project);
}

/** The first key of a new account or type. A name that is taken is refused. */
export function createWithKey(key: string, value: Value): Promise<boolean> {
  return save(key, value, { in_workspace: true, creates: true });
}

/** Reads keys as they apply to the project, or else the workspace. No config until they have come. */
export function useConfig(project?: string) {
  const { data, problem } = useQuery("config-list", {}, { project, version: saves.value });
  if (!data) return { problem };
  const find = (key: string) => data.settings.find((setting) => setting.key === key);
  const config = {
    text: (key: string) => textOf(find(key)),
    source: (key: string) => find(key)?.source,
    /** Whether a file sets any key of that group. */
    sets: (group: string) =>
      data.settings.some(({ key, source }) => key.startsWith(`${group}.`) && source !== "default"),
  };
  return { config };
}
