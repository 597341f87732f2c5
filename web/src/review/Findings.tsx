import { Choice, type FindingView } from "../../generated/schema";
import { awaitsReview, type Card } from "../api/card";
import { inPast } from "../state/route";
import { label } from "../text/format";
import { Markdown } from "../text/Markdown";
import { Radios } from "../ui/controls";
import { CardLink, Section } from "../ui/parts";
import { choiceFor, choose } from "./draft";
import { PlaceLink } from "./Place";

const tones = { critical: "bad", major: "attention", minor: "" };

export function SeverityChip({ finding }: { finding: FindingView }) {
  return <span class={`chip ${tones[finding.severity]}`}>{label(finding.severity)}</span>;
}

export function Findings({ card }: { card: Card }) {
  if (!card.findings?.length) return null;
  const isOpen = awaitsReview(card) && !inPast.value;
  const legend = (
    <span class="muted small">
      Fix sends it back, Later files a follow-up card, Drop accepts it
    </span>
  );
  return (
    <Section title="Findings" aside={isOpen && legend}>
      <ol class="boxed findings">
        {card.findings.map((finding) => (
          <li>
            <div class="row wrap">
              <SeverityChip finding={finding} />
              <strong>
                {finding.number}. {finding.title}
              </strong>
              <PlaceLink place={finding} />
              <span class="grow" />
              <Radios
                label={`Finding ${finding.number}`}
                look="segments"
                options={Choice}
                disabled={!isOpen}
                value={isOpen ? choiceFor(card, finding) : finding.choice}
                onPick={(choice) => choose(card, finding, choice)}
              />
            </div>
            {finding.follow_up && (
              <p class="row small">
                <span class="muted follow-up">Left to</span> <CardLink id={finding.follow_up} />
              </p>
            )}
            {finding.detail && <Markdown text={finding.detail} />}
          </li>
        ))}
      </ol>
    </Section>
  );
}
