import { Timer } from "lucide-preact";

import type { MissionView } from "../../generated/schema";
import { refTo } from "../api/asks";
import type { Card } from "../api/card";
import { useQuery } from "../state/query";
import { at } from "../state/route";
import { costOf, count, dollars, duration, label } from "../text/format";
import { Empty, Figure, Meter, Pending, Section } from "../ui/parts";
import { Runs } from "./Runs";
import { Waves } from "./Waves";

function Cost({ card, mission }: { card: Card; mission: MissionView }) {
  const spent = card.cost_usd ?? 0;
  const budget = mission.budget_usd ?? 0;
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
      {budget === 0 && <span class="muted small">No budget is set</span>}
    </Figure>
  );
}

function Progress({ mission }: { mission: MissionView }) {
  const { status, percent, wave, waves, commits, remaining_seconds: remaining } = mission;
  const ending = status === "closed" ? mission.head.card.resolution : null;
  return (
    <>
      <Figure name="Status" value={label(ending ?? status)}>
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

function Overview({ card, mission }: { card: Card; mission: MissionView }) {
  const subcards = mission.parts.map((part) => part.card);
  return (
    <>
      <div class="figures">
        <Progress mission={mission} />
        <Cost card={card} mission={mission} />
      </div>
      {subcards.length > 0 && (
        <Section title="Waves">
          <Waves subcards={subcards} />
        </Section>
      )}
    </>
  );
}

export function MissionTab({ card }: { card: Card }) {
  const options = { at: at.value, version: card };
  const missions = useQuery("missions", refTo(card.id), options);
  const timeline = useQuery("timeline", refTo(card.id), options);
  const mission = missions.data?.missions[0];
  const spans = timeline.data?.spans;
  const family = [card, ...(mission?.parts ?? []).map((part) => part.card)];
  return (
    <div class="padded-tab">
      {mission ? (
        <Overview card={card} mission={mission} />
      ) : (
        <Pending problem={missions.problem} />
      )}
      {!spans && <Pending problem={timeline.problem} />}
      {spans?.length === 0 && <Empty icon={Timer} title="Nothing has run yet" />}
      {!!spans?.length && <Runs spans={spans} family={family} />}
    </div>
  );
}
