import { useState } from "preact/hooks";

import type { Allowance, Expense } from "../../generated/schema";
import { kept } from "../state/kept";
import { useQuery } from "../state/query";
import { count, dollars } from "../text/format";
import { Radios } from "../ui/controls";
import { Meter, Pending, Section } from "../ui/parts";
import { ceilingFor, type Period, periodsUpTo, type Unit } from "./periods";

const unit = kept<Unit>("spending-unit", "hours");
const units = { hours: "By hour", days: "By day" };
const barsPerLabel = 4;

export function costIn({ cost_usd: cost, unknown }: Pick<Expense, "cost_usd" | "unknown">): string {
  if (unknown === 0) return dollars(cost ?? 0);
  return cost ? `${dollars(cost)}+` : "Unknown";
}

function wordsFor(period: Period | undefined, expense: Expense): string {
  const unpriced = expense.unknown > 0 ? `, ${expense.unknown} of unknown cost` : "";
  return `${period?.name}: ${costIn(expense)} in ${count(expense.runs, "run")}${unpriced}`;
}

function totalOf(expenses: Expense[]): string {
  const sum = (of: (expense: Expense) => number) =>
    expenses.reduce((total, expense) => total + of(expense), 0);
  const cost = costIn({ cost_usd: sum((e) => e.cost_usd ?? 0), unknown: sum((e) => e.unknown) });
  return `In all: ${cost} in ${count(
    sum((e) => e.runs),
    "run",
  )}`;
}

function Bars({ periods, expenses }: { periods: Period[]; expenses: Expense[] }) {
  const [pointedAt, point] = useState<number>();
  const top = ceilingFor(Math.max(...expenses.map(({ cost_usd }) => cost_usd ?? 0)));
  const words = expenses.map((expense, index) => wordsFor(periods[index], expense));
  const isLabelled = (index: number) => (expenses.length - 1 - index) % barsPerLabel === 1;
  return (
    <>
      <p class="small">{words[pointedAt ?? -1] ?? totalOf(expenses)}</p>
      <div class="chart">
        <div class="chart-scale" aria-hidden>
          {[top, top / 2, 0].map((amount) => (
            <span>{dollars(amount)}</span>
          ))}
        </div>
        <div class="chart-bars" onMouseLeave={() => point(undefined)}>
          {expenses.map(({ cost_usd: cost, runs }, index) => (
            <div
              role="img"
              aria-label={words[index]}
              data-pointed={index === pointedAt}
              data-label={isLabelled(index) ? periods[index]?.name : undefined}
              onPointerEnter={() => point(index)}
            >
              {runs > 0 && <span style={{ height: `${(100 * (cost ?? 0)) / top}%` }} />}
            </div>
          ))}
        </div>
      </div>
    </>
  );
}

function Limit({
  allowance: { scope, spent_usd: spent, limit_usd: limit },
}: {
  allowance: Allowance;
}) {
  if (limit === null) return null;
  const name = scope === "day" ? "Today, in UTC" : "This month";
  return (
    <div class="stack small">
      <p class="row">
        <span class="grow muted">{name}</span> {dollars(spent)} of {dollars(limit)}
      </p>
      <Meter
        label={name}
        value={spent}
        max={limit}
        tone={spent >= limit * 0.75 ? "attention" : ""}
      />
    </div>
  );
}

function Chart({ by, version }: { by: Unit; version: unknown }) {
  const periods = periodsUpTo(new Date(), by);
  const starts = periods.map(({ start }) => ({ time: start.toISOString() }));
  const { data, problem } = useQuery("spending", { starts }, { version });
  if (!data) return <Pending problem={problem} />;
  return (
    <>
      <Bars periods={periods} expenses={data.periods} />
      {data.allowances.map((allowance) => (
        <Limit allowance={allowance} />
      ))}
    </>
  );
}

/** A run counts when it ends. */
export function SpendingChart({ version }: { version: unknown }) {
  const aside = (
    <>
      <span class="grow" />
      <Radios
        label="Spending"
        look="segments"
        options={["hours", "days"]}
        draw={(option) => units[option]}
        value={unit.value}
        onPick={unit.set}
      />
    </>
  );
  return (
    <Section title="Spending" aside={aside}>
      <div class="boxed spending">
        <Chart key={unit.value} by={unit.value} version={version} />
      </div>
    </Section>
  );
}
