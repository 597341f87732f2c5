import type { WaitingView } from "../../generated/schema";
import type { Card, Place } from "../api/card";

export function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** "very-hard" as "Very hard". */
export function label(name: string): string {
  return capital(name.replace(/[-_.]/g, " ").toLowerCase());
}

export function count(n: number, noun: string): string {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

export function dollars(amount: number): string {
  return amount > 0 && amount < 0.005 ? "<$0.01" : `$${amount.toFixed(2)}`;
}

/** Empty where nothing is known to have been spent. */
export function costOf(card: Card): string {
  return card.cost_usd ? dollars(card.cost_usd) + (card.cost_is_partial ? "+" : "") : "";
}

export function duration(seconds: number): string {
  if (seconds < 10) return `${seconds.toFixed(1)}s`;
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole}s`;
  const minutes = Math.floor(whole / 60);
  if (minutes < 60) return `${minutes}m ${whole % 60}s`;
  return `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

const clockFormat = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });
const dayFormat = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });

export function clock(time: string): string {
  return clockFormat.format(new Date(time));
}

export function moment(time: string): string {
  return `${dayFormat.format(new Date(time))}, ${clock(time)}`;
}

export function scheduleOf({ schedule, next_at }: NonNullable<Card["fires"]>): string {
  if (next_at) return `Next ${moment(next_at)}`;
  return schedule.trigger === "none" ? label(schedule.cadence) : `On ${schedule.trigger}`;
}

export function cardsOf(ids: number[] = []): string {
  return ids.map((id) => `#${id}`).join(", ");
}

export function shortCommit(commit: string): string {
  return commit.slice(0, 10);
}

export function placeOf({ file, line }: Place): string {
  return [file, line].filter(Boolean).join(":");
}

const wants: Record<string, string> = {
  plan: "Plan to approve",
  review: "Work to review",
  decision: "Question",
  "human-verify": "Take a look",
  "human-action": "Your turn",
  conflict: "Held up",
  failure: "Failed",
  stale: "Agent is silent",
  budget: "Budget reached",
  stopped: "Stopped",
  directive: "Directive to approve",
};

export function wantOf(waiting: WaitingView): string {
  return wants[waiting.kind] ?? label(waiting.kind);
}

export function toneOf(waiting: WaitingView): "bad" | "attention" {
  return waiting.kind === "failure" || waiting.kind === "conflict" ? "bad" : "attention";
}
