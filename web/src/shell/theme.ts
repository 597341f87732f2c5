import { computed, effect, signal } from "@preact/signals";

import { kept } from "../state/kept";

const system = matchMedia("(prefers-color-scheme: dark)");
const systemIsDark = signal(system.matches);
system.addEventListener("change", () => (systemIsDark.value = system.matches));

const choice = kept<boolean | null>("dark", null);
export const isDark = computed(() => choice.value ?? systemIsDark.value);

/** Going back to the system's theme follows the system again. */
export function toggleTheme(): void {
  if (isDark.value === systemIsDark.value) choice.set(!isDark.value);
  else choice.clear();
}

export function applyTheme(): void {
  effect(() => {
    document.documentElement.dataset.theme = isDark.value ? "dark" : "light";
  });
}
