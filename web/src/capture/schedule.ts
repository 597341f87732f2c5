import type { Schedule, ScheduleChanges } from "../../generated/schema";
import { capital, label } from "../text/format";

export const noSchedule: Schedule = {
  cadence: "none",
  cadence_at: null,
  cadence_cron: null,
  trigger: "none",
  trigger_stage: null,
  trigger_notif: null,
  on_overlap: "skip",
};

export const cadences: Record<Schedule["cadence"], string> = {
  none: "Never",
  day: "Every day",
  weekday: "Monday to Friday",
  week: "Every Monday",
  month: "On the first of the month",
  cron: "By a cron expression",
};

export const triggers: Record<Schedule["trigger"], string> = {
  none: "Never",
  created: "Is filed",
  stage: "Enters a stage",
  notif: "Sends a notification",
  closed: "Closes",
};

export function fires({ cadence, trigger }: Schedule): boolean {
  return cadence !== "none" || trigger !== "none";
}

export function takesATime({ cadence }: Schedule): boolean {
  return cadence !== "none" && cadence !== "cron";
}

/** Only what its fields show: the form remembers what was typed for another cadence. */
export function changesOf(schedule: Schedule): ScheduleChanges {
  const { cadence, trigger } = schedule;
  return {
    cadence,
    cadence_at: takesATime(schedule) ? (schedule.cadence_at ?? "") : "",
    cadence_cron: cadence === "cron" ? schedule.cadence_cron : "",
    trigger,
    trigger_stage: trigger === "stage" ? schedule.trigger_stage : null,
    trigger_notif: trigger === "notif" ? schedule.trigger_notif : null,
    on_overlap: fires(schedule) ? schedule.on_overlap : null,
  };
}

const parts = [
  ["cadence", "cadence_at", "cadence_cron"],
  ["trigger", "trigger_stage", "trigger_notif"],
  ["on_overlap"],
] as const;

/** Only the parts that were edited, so that what another has changed meanwhile stays. */
export function changesSince(base: Schedule, edited: Schedule): Partial<ScheduleChanges> {
  const [before, after] = [changesOf(base), changesOf(edited)];
  const changed = parts.filter((keys) => keys.some((key) => before[key] !== after[key]));
  return Object.fromEntries(changed.flat().map((key) => [key, after[key]]));
}

function describeCadence({ cadence, cadence_at, cadence_cron }: Schedule): string {
  if (cadence === "none") return "";
  if (cadence === "cron") return `Cron ${cadence_cron ?? ""}`;
  return cadences[cadence] + (cadence_at ? ` at ${cadence_at}` : "");
}

function describeTrigger({ trigger, trigger_stage, trigger_notif }: Schedule): string {
  if (trigger === "none") return "";
  if (trigger === "stage") return `when a card enters ${label(trigger_stage ?? "")}`;
  if (trigger === "notif") return `at a card's “${trigger_notif ?? ""}” notification`;
  return `when a card ${triggers[trigger].toLowerCase()}`;
}

export function describeSchedule(schedule: Schedule): string {
  const shown = { ...schedule, ...changesOf(schedule) } as Schedule;
  return capital([describeCadence(shown), describeTrigger(shown)].filter(Boolean).join(", and "));
}
