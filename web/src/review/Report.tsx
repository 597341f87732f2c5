import { ShieldAlert, ShieldCheck } from "lucide-preact";

import type { Card, Gap } from "../api/card";
import { label, shortCommit } from "../text/format";
import { Section } from "../ui/parts";
import { PlaceLink } from "./FileList";

const tones = { CLEAR: "good", PARTIAL: "attention", GAPS_FOUND: "bad", CRITICAL_ANOMALY: "bad" };

function GapRow({ gap, tone }: { gap: Gap; tone: string }) {
  return (
    <li class="row wrap">
      <span class={`chip ${tone}`}>{label(gap.kind)}</span>
      {gap.reason}
      <PlaceLink place={gap} />
    </li>
  );
}

/** The recognizer's report. */
export function Checks({ card }: { card: Card }) {
  if (!card.verification) return null;
  const {
    status,
    confidence = 0,
    tests,
    commit = "",
    gaps = [],
    warnings = [],
  } = card.verification;
  const Shield = status === "CLEAR" ? ShieldCheck : ShieldAlert;
  return (
    <Section title="Checks">
      <ul class="boxed">
        <li class="row wrap">
          <Shield class={tones[status]} size={18} aria-hidden />
          <strong class={tones[status]}>{label(status)}</strong>
          <span class="grow">
            Confidence {confidence.toFixed(2)} ·{" "}
            {tests === "none" ? "no test command" : `tests ${label(tests).toLowerCase()}`}
          </span>
          <code>{shortCommit(commit)}</code>
        </li>
        {gaps.map((gap) => (
          <GapRow gap={gap} tone="bad" />
        ))}
        {warnings.map((gap) => (
          <GapRow gap={gap} tone="attention" />
        ))}
      </ul>
    </Section>
  );
}

export function Drift({ lines }: { lines: string[] }) {
  if (lines.length === 0) return null;
  return (
    <Section
      title="Plan drift"
      aside={<span class="muted small">Since the plan was approved</span>}
    >
      <div class="file drift">
        {lines.map((line) => (
          <div class={line.startsWith("+") ? "line insert" : "line delete"}>
            <code>{line}</code>
          </div>
        ))}
      </div>
    </Section>
  );
}
