import { CircleAlert, type LucideIcon, Sparkles } from "lucide-preact";
import type { ComponentChildren, RenderableProps } from "preact";

import type { Stage } from "../../generated/schema";
import type { Problem } from "../api/replies";
import { cardLink } from "../state/route";
import { cards } from "../state/shown";
import { label } from "../text/format";
import { Sentence } from "../text/Sentence";

export function StageDot({ stage }: { stage: Stage | "backlog" }) {
  return <span class={`dot stage-${stage}`} />;
}

export function StageChip({ stage }: { stage: Stage | "backlog" }) {
  return (
    <span class="chip">
      <StageDot stage={stage} />
      {label(stage)}
    </span>
  );
}

export function Suggested() {
  return (
    <span class="chip accent">
      <Sparkles size={11} aria-hidden /> suggested
    </span>
  );
}

export function CardLink({ id }: { id: number }) {
  const card = cards.value.get(id);
  return (
    <a class="card-link" href={cardLink(id)} title={card && label(card.stage)}>
      {card && <StageDot stage={card.stage} />}
      <span class="muted">#{id}</span> <span class="clipped">{card?.title}</span>
    </a>
  );
}

export function Figure({
  name,
  value,
  children,
}: RenderableProps<{ name: string; value: string | number }>) {
  return (
    <div class="figure" role="group" aria-label={name}>
      <span class="muted small">{name}</span>
      <strong>{value}</strong>
      {children}
    </div>
  );
}

export function Meter(props: { label: string; value: number; max: number; tone?: string }) {
  const share = Math.min(1, props.value / (props.max || 1));
  return (
    <span
      class={`meter ${props.tone ?? ""}`}
      role="progressbar"
      aria-label={props.label}
      aria-valuenow={Math.round(share * 100)}
    >
      <span style={{ width: `${share * 100}%` }} />
    </span>
  );
}

interface SectionProps {
  title: string;
  /** Beside the title. */
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Section({ title, aside, children }: SectionProps) {
  return (
    <section class="section" aria-label={title}>
      <div class="section-head">
        <h3>{title}</h3>
        {aside}
      </div>
      {children}
    </section>
  );
}

export function Empty({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children?: ComponentChildren;
}) {
  return (
    <div class="empty">
      <Icon size={28} strokeWidth={1.5} aria-hidden />
      <strong>
        <Sentence text={title} />
      </strong>
      {children}
    </div>
  );
}

/** Stands in for an answer that has not come, or was a refusal. */
export function Pending({ problem }: { problem?: Problem | null }) {
  if (!problem)
    return (
      <div class="empty loading" role="status">
        Loading…
      </div>
    );
  return (
    <Empty icon={CircleAlert} title={problem.message}>
      <p>
        <Sentence text={problem.hint} />
      </p>
    </Empty>
  );
}

/** The same in one line, where a failure would otherwise look like there being nothing. */
export function Trouble({ problem }: { problem?: Problem | null }) {
  if (!problem) return null;
  return (
    <p class="bad small" role="status">
      <Sentence text={[problem.message, problem.hint].filter(Boolean).join("; ")} />
    </p>
  );
}

export function Tabs(props: {
  label: string;
  tabs: string[];
  current: string;
  linkOf: (tab: string) => string;
}) {
  return (
    <nav class="tabs" aria-label={props.label}>
      {props.tabs.map((tab) => (
        <a href={props.linkOf(tab)} aria-current={tab === props.current ? "page" : undefined}>
          {label(tab)}
        </a>
      ))}
    </nav>
  );
}
