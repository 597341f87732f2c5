// Events of the log, in words.

import type { LogEvent } from "../api/replies";
import { dollars, label, shortCommit } from "./format";

type Read = (key: string) => string;

const steps: Record<string, string> = {
  ready: "Setting up the worktree",
  check: "Checking the work",
  deliver: "Delivering",
  "clean-up": "Cleaning up",
  follow: "Following the pull request",
  deploy: "Deploying",
  "start-server": "Starting the dev server",
  "stop-server": "Stopping the dev server",
};

const headlines: Record<string, (field: Read) => string> = {
  "card.filed": () => "Filed",
  "card.moved": (field) => `Moved from ${label(field("from"))} to ${label(field("to"))}`,
  "card.written": () => "Text changed",
  "card.typed": (field) => `Type set to ${field("type")}`,
  "card.rated": (field) => `Difficulty set to ${field("difficulty")}`,
  "checkpoint.opened": (field) => `Waiting for you (${field("kind")})`,
  "checkpoint.resolved": (field) => `${label(field("how"))} (${field("kind")})`,
  "feedback.given": (field) => `Sent back to the ${field("role")}`,
  "message.left": () => "Message to the agent",
  "run.started": (field) =>
    `${label(field("role"))} started (${field("model") || field("account")})`,
  "run.ended": (field) =>
    `${label(field("role"))} ${field("ending") === "reported" ? "finished" : `ended: ${field("ending")}`}`,
  "step.started": (field) => steps[field("kind")] ?? label(field("kind")),
  "step.ended": (field) =>
    field("obstacle")
      ? label(field("obstacle"))
      : `Done ${(steps[field("kind")] ?? field("kind")).toLowerCase()}`,
  "task.ticked": (field) => `Task ${field("task")} ticked`,
  "work.saved": (field) => `Work saved as ${shortCommit(field("commit"))}`,
  "work.checked": (field) => `Checked: ${label(field("verification.status"))}`,
  "work.delivered": (field) => `Delivered to ${field("target")}`,
  "work.judged": (field) => `Verdict: ${field("verdict")}`,
  "command.ran": (field) =>
    `${label(field("run.purpose"))} ended with status ${field("run.status")}`,
};

const detailKeys = ["message", "note", "answer", "detail", "reason", "title", "run.command"];

function reader(event: LogEvent): Read {
  return (path) => {
    let value: unknown = event.data;
    for (const key of path.split(".")) value = (value as Record<string, unknown> | null)?.[key];
    return typeof value === "string" || typeof value === "number" ? String(value) : "";
  };
}

export function headlineOf(event: LogEvent): string {
  const field = reader(event);
  const cost = Number(field("usage.cost_usd"));
  const headline = headlines[event.type]?.(field) ?? label(event.type);
  return cost > 0 ? `${headline} · ${dollars(cost)}` : headline;
}

export function detailOf(event: LogEvent): string {
  return detailKeys.map(reader(event)).find(Boolean) ?? "";
}

export function actorOf({ actor }: LogEvent): string {
  return actor.kind === "engine" ? "Grid" : actor.name || actor.kind;
}
