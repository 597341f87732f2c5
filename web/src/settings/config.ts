import { signal } from "@preact/signals";

import { command } from "../state/command";
import { loadCatalog } from "../state/live";
import { notify } from "../state/notices";
import { useQuery } from "../state/query";

const saves = signal(0);

/** Writes a key to the project's file, or else the workspace's. Null removes it. */
export async function setKey(
  key: string,
  value: string | boolean | string[] | null,
  project?: string,
): Promise<boolean> {
  const text = typeof value === "string" ? value : JSON.stringify(value);
  const isSaved =
    (await command("config-set", { key, value: text, in_workspace: !project }, { project })) !==
    null;
  if (isSaved) notify({ message: "Saved" });
  saves.value += 1;
  await loadCatalog().catch(console.warn);
  return isSaved;
}

/** Reads keys as they apply to the project, or else the workspace. Null until they have come. */
export function useConfig(project?: string) {
  const settings = useQuery("config-list", {}, { project, version: saves.value }).data?.settings;
  if (!settings) return null;
  const find = (key: string) => settings.find((setting) => setting.key === key);
  return {
    text: (key: string) => String(JSON.parse(find(key)?.value ?? "null") ?? ""),
    source: (key: string) => find(key)?.source,
  };
}
