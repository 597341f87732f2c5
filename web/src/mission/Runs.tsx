import type { Span } from "../../generated/schema";
import type { Card } from "../api/card";
import { openDialog } from "../state/dialog";
import { kept } from "../state/kept";
import { cardLink, inPast } from "../state/route";
import { dollars, duration, label } from "../text/format";
import { Button, Check } from "../ui/controls";
import { Section } from "../ui/parts";
import { useNow } from "./clock";
import { RunDialog } from "./RunDialog";
import { scaleOf } from "./scale";
import { StateMark } from "./state";

const kinds = { run: "Agent", step: "Grid", person: "Waiting for you", queue: "Queued" };
const showsWaits = kept("shows-waits", false);

function wordsFor({ name, took_seconds: took, is_open: isOpen, cost_usd: cost }: Span): string {
  const time = isOpen ? `${duration(took)} so far` : duration(took);
  return [label(name), time, cost && dollars(cost)].filter(Boolean).join(", ");
}

const openRun = (run: number) => openDialog(<RunDialog run={run} />);

function Bar({ span, left, width }: { span: Span; left: number; width: number }) {
  const { run } = span;
  const words = wordsFor(span);
  const style = { left: `${left * 100}%`, width: `${width * 100}%` };
  if (!run)
    return (
      <span class={`bar ${span.kind}`} role="img" aria-label={words} title={words} style={style} />
    );
  return (
    <button
      type="button"
      class="bar run"
      aria-label={`Run ${run}: ${words}`}
      title={words}
      style={style}
      onClick={() => openRun(run)}
    >
      {width > 0.06 && <span>{span.name}</span>}
    </button>
  );
}

/** On a phone, where a bar is too small for a finger. */
function RunButtons({ spans }: { spans: Span[] }) {
  const buttonFor = (span: Span, run = span.run) =>
    run && <Button onClick={() => openRun(run)}>{wordsFor(span)}</Button>;
  return <div class="row wrap run-buttons">{spans.map((span) => buttonFor(span))}</div>;
}

function Owner({ id, card }: { id: number; card?: Card }) {
  return (
    <a class="card-link" href={cardLink(id)}>
      {card && <StateMark card={card} />}
      <span class="muted">#{id}</span> <span class="clipped">{card?.title}</span>
    </a>
  );
}

/** What has not ended goes on growing. */
function useGrown(spans: Span[]): Span[] {
  const isLive = !inPast.value && spans.some((span) => span.is_open);
  const now = useNow(isLive);
  const grown = (span: Span) => {
    const seconds = (now - Date.parse(span.start ?? "")) / 1000;
    return { ...span, took_seconds: Math.max(span.took_seconds, seconds) };
  };
  return spans.map((span) => (isLive && span.is_open ? grown(span) : span));
}

export function Runs({ spans: logged, family }: { spans: Span[]; family: Card[] }) {
  const spans = useGrown(logged);
  const scale = scaleOf(spans, showsWaits.value);
  const ids = [...new Set(spans.map(({ card }) => card))].sort((a, b) => a - b);
  const total = (kind: string) =>
    spans.reduce((sum, span) => sum + (span.kind === kind ? span.took_seconds : 0), 0);
  const aside = (
    <>
      <span class="grow" />
      <Check checked={showsWaits.value} onToggle={showsWaits.set}>
        Waits to scale
      </Check>
    </>
  );
  return (
    <Section title="Runs" aside={aside}>
      <div class="runs">
        {ids.map((id) => {
          const own = spans.filter(({ card }) => card === id);
          return (
            <>
              <Owner id={id} card={family.find((card) => card.id === id)} />
              <div class="track">
                {own.map((span) => (
                  <Bar span={span} {...scale(span)} />
                ))}
              </div>
              <RunButtons spans={own} />
            </>
          );
        })}
      </div>
      <div class="row wrap legend">
        {Object.entries(kinds).map(([kind, name]) => (
          <span class="row">
            <span class={`bar ${kind}`} /> {name} <span class="muted">{duration(total(kind))}</span>
          </span>
        ))}
      </div>
    </Section>
  );
}
