import { ShieldAlert, ShieldCheck } from "lucide-preact";
import type { ComponentChildren } from "preact";

import type { CommandView, GapView, VerificationView } from "../../generated/schema";
import type { Card } from "../api/card";
import { capital, label, shortCommit } from "../text/format";
import { Sentence } from "../text/Sentence";
import { Section } from "../ui/parts";
import { Commands } from "./Commands";
import { Fold, Output, wordsBefore } from "./Output";
import { PlaceLink } from "./Place";
import { Tests } from "./Tests";

const tones = { CLEAR: "good", PARTIAL: "attention", GAPS_FOUND: "bad", CRITICAL_ANOMALY: "bad" };

export function Headline({ found }: { found: VerificationView }) {
  const { status, confidence, tests, commit, evidence } = found;
  const Shield = status === "CLEAR" ? ShieldCheck : ShieldAlert;
  const ofTests = tests === "none" ? "no tests ran" : `tests: ${label(tests).toLowerCase()}`;
  return (
    <div class="row headline">
      <Shield class={tones[status]} size={18} aria-hidden />
      <div class="grow">
        <strong>{capital(evidence?.summary ?? ofTests)}</strong>
        <p class="muted small">
          {label(status)} · confidence {confidence.toFixed(2)}
        </p>
      </div>
      <code>{shortCommit(commit)}</code>
    </div>
  );
}

interface GapProps {
  gap: GapView;
  tone: string;
  acceptedBy?: string;
  /** The list of tests has its failures one by one. */
  isListed?: boolean;
}

function GapRow({ gap, tone, acceptedBy, isListed }: GapProps) {
  const output = gap.output && <Output text={gap.output} />;
  return (
    <li>
      <div class="row wrap">
        <span class={`chip ${tone}`}>{label(gap.kind)}</span>
        <PlaceLink place={gap} />
        {acceptedBy && <span class="muted small">Excused by {acceptedBy}</span>}
      </div>
      <p class="verbatim">
        <Sentence text={wordsBefore(gap.output, gap.reason)} />
      </p>
      {output && isListed ? <Fold head="Output">{output}</Fold> : output}
      {gap.excuse && <p class="verbatim muted">The executor says: {gap.excuse}</p>}
    </li>
  );
}

function Listing({ title, items }: { title: string; items: ComponentChildren[] }) {
  if (items.length === 0) return null;
  return (
    <li>
      <p class="muted small">{title}</p>
      <ul class="listing" aria-label={title}>
        {items.map((item) => (
          <li>{item}</li>
        ))}
      </ul>
    </li>
  );
}

const asCode = (names: string[] = []) => names.map((name) => <code>{name}</code>);

/** What Grid ran on the work, and what that shows. */
export function Evidence({ card, commands = [] }: { card: Card; commands?: CommandView[] }) {
  if (!card.verification) return null;
  const { gaps, excused, warnings, evidence } = card.verification;
  // No card closes as done with a gap on anyone else's word.
  const overriddenBy = card.resolution === "done" ? "a person" : undefined;
  const hasNames = !!evidence?.runners.length;
  const survivors = (evidence?.survivors ?? []).map((survivor) => (
    <>
      <PlaceLink place={survivor} /> <Sentence text={survivor.change ?? ""} />
    </>
  ));
  return (
    <Section title="Evidence">
      <ul class="boxed evidence">
        <li>
          <Headline found={card.verification} />
        </li>
        {gaps.map((gap) => (
          <GapRow
            gap={gap}
            tone="bad"
            acceptedBy={overriddenBy}
            isListed={gap.kind === "tests-failed" && hasNames}
          />
        ))}
        <Tests card={card} />
        <Listing title="Tests that the plan let change" items={asCode(evidence?.changed_by_plan)} />
        <Listing title="Mutants that the proving tests missed" items={survivors} />
        {excused.map((gap) => (
          <GapRow gap={gap} tone="attention" acceptedBy="the verifier" />
        ))}
        {warnings.map((gap) => (
          <GapRow gap={gap} tone="attention" />
        ))}
        <Listing title="Not shown" items={(evidence?.not_shown ?? []).map(capital)} />
        <Commands commands={commands} />
      </ul>
    </Section>
  );
}
