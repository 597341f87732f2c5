import { signal } from "@preact/signals";
import type { VNode } from "preact";

/** The modal dialog that is open. */
export const dialog = signal<VNode | null>(null);

export function openDialog(content: VNode): void {
  dialog.value = content;
}

export function closeDialog(): void {
  dialog.value = null;
}
