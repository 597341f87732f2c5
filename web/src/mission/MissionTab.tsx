import { Timer } from "lucide-preact";
import type { RenderableProps } from "preact";

import type { MissionView } from "../../generated/schema";
import { refTo } from "../api/asks";
import type { Card } from "../api/card";
import { useQuery } from "../state/query";
import { at, inPast } from "../state/route";
import { cards } from "../state/shown";
import { costOf, count, dollars, duration, label } from "../text/format";
import { Empty, Meter, Pending, Section } from "../ui/parts";
import { Runs } from "./Runs";
import { Waves } from "./Waves";

function Figure({ name, value, children }: RenderableProps<{ name: string; value: string }>) {
  return (
    <div class="figure" role="group" aria-label={name}>
      <span class="muted small">{name}</span>
      <strong>{value}</strong>
      {children}
    </div>
  );
}

function Cost({ card, mission }: { card: Card; mission?: MissionView }) {
  const spent = card.cost_usd ?? 0;
  const budget = mission?.budget_usd ?? 0;
  const text = costOf(card) || (card.cost_is_partial ? "Unknown" : dollars(0));
  return (
    <Figure name="Cost" value={budget > 0 ? `${text} of ${dollars(budget)}` : text}>
      {budget > 0 && (
        <Meter
          label="Budget spent"
          value={spent}
          max={budget}
          tone={spent >= budget * 0.75 ? "attention" : ""}
        />
      )}
      {budget === 0 && mission && <span class="muted small">No budget is set</span>}
    </Figure>
  );
}

function Progress({ mission }: { mission: MissionView }) {
  const { status, percent, wave, waves, commits, remaining_seconds: remaining } = mission;
  return (
    <>
      <Figure name="Status" value={label(status)}>
        <span class="muted small">
          {[wave && `Wave ${wave} of ${waves}`, count(commits, "commit")]
            .filter(Boolean)
            .join(" · ")}
        </span>
      </Figure>
      <Figure
        name="Progress"
        value={remaining > 0 ? `${percent}%, about ${duration(remaining)} left` : `${percent}%`}
      >
        <Meter label="Progress" value={percent} max={100} />
      </Figure>
    </>
  );
}

export function MissionTab({ card }: { card: Card }) {
  const ref = refTo(card.id);
  const mission = useQuery("missions", inPast.value ? null : ref, { version: card }).data
    ?.missions[0];
  const { data, problem } = useQuery("timeline", ref, { at: at.value, version: card });
  const subcards = (card.subcards ?? []).flatMap((id) => cards.value.get(id) ?? []);
  return (
    <div class="padded-tab">
      <div class="figures">
        {mission && <Progress mission={mission} />}
        <Cost card={card} mission={mission} />
      </div>
      {subcards.length > 0 && (
        <Section title="Waves">
          <Waves subcards={subcards} />
        </Section>
      )}
      {!data && <Pending problem={problem} />}
      {data &&
        (data.spans.length > 0 ? (
          <Runs spans={data.spans} />
        ) : (
          <Empty icon={Timer} title="Nothing has run yet" />
        ))}
    </div>
  );
}
