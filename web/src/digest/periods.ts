// The bars of the spending chart, in the reader's time zone.

export interface Period {
  start: Date;
  name: string;
}

export type Unit = "hours" | "days";

const dayFormat = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });
const hourFormat = new Intl.DateTimeFormat(undefined, { timeStyle: "short", hourCycle: "h23" });

function hourBefore(now: Date, hours: number): Period {
  const start = new Date(new Date(now).setMinutes(0, 0, 0) - hours * 3_600_000);
  return { start, name: hourFormat.format(start) };
}

/** By the calendar, since a day may have 23 or 25 hours. */
function dayBefore(now: Date, days: number): Period {
  const start = new Date(now.getFullYear(), now.getMonth(), now.getDate() - days);
  return { start, name: dayFormat.format(start) };
}

/** The last 24 hours or 14 days, the earliest first. */
export function periodsUpTo(now: Date, unit: Unit): Period[] {
  const [length, before] = unit === "hours" ? [24, hourBefore] : [14, dayBefore];
  return Array.from({ length }, (_, index) => before(now, length - 1 - index));
}

/** A round amount that is no less. */
export function ceilingFor(dollars: number): number {
  if (dollars <= 0) return 1;
  const power = 10 ** Math.floor(Math.log10(Math.max(dollars, 0.02)));
  return power * ([1, 2, 4, 6, 8].find((step) => step * power >= dollars) ?? 10);
}
