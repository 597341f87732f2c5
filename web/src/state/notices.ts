import { signal } from "@preact/signals";

import { problemOf } from "../api/client";

export interface Notice {
  message: string;
  hint?: string;
  isProblem?: boolean;
  action?: { label: string; run(): void };
}

export const notices = signal<Notice[]>([]);

export function dismiss(notice: Notice): void {
  notices.value = notices.value.filter((other) => other !== notice);
}

export function notify(notice: Notice): void {
  const others = notices.value.filter((other) => other.message !== notice.message);
  notices.value = [...others.slice(-2), notice];
  setTimeout(() => dismiss(notice), notice.isProblem || notice.action ? 12_000 : 5_000);
}

export function complain(error: unknown): void {
  const { message, hint } = problemOf(error);
  notify({ message, hint, isProblem: true });
}
