// What has happened since the person last looked, and what waits for them.

import { CheckCheck, CircleCheck, History, Sunrise } from "lucide-preact";
import { useMemo, useState } from "preact/hooks";

import type { Digest } from "../../generated/schema";
import { command } from "../state/command";
import { liveCards } from "../state/live";
import { useQuery } from "../state/query";
import { board, go, inPast, page, rewind } from "../state/route";
import { count, duration, moment } from "../text/format";
import { Button, Radios } from "../ui/controls";
import { Empty, Figure, Pending } from "../ui/parts";
import { ClosedItem, Items, ToLandItem, WaitingItem } from "./items";
import { costIn, SpendingChart } from "./SpendingChart";

const hour = 3_600_000;
const ranges = {
  unread: { name: "Unread", ms: null },
  day: { name: "24 hours", ms: 24 * hour },
  week: { name: "7 days", ms: 7 * 24 * hour },
};
type Range = keyof typeof ranges;

export function MorningButton() {
  const isOpen = page.value.view === "morning";
  const toggle = () => go(isOpen ? board : { view: "morning" }, null);
  return (
    <Button tone="quiet" icon={Sunrise} aria-pressed={isOpen} onClick={toggle}>
      <span class="wide-only">Morning</span>
    </Button>
  );
}

function Totals({ digest }: { digest: Digest }) {
  const { done, undone, failed, waiting, to_land: toLand, under_way: underWay, spent } = digest;
  const figures: [name: string, value: string | number, remark: string | false][] = [
    [
      "Need you",
      failed.length + waiting.length,
      toLand.length > 0 && `and ${toLand.length} to land`,
    ],
    ["Finished", done.length, undone.length > 0 && `and ${undone.length} closed undone`],
    ["Under way", underWay, false],
    ["Spent", costIn(spent), `${count(spent.runs, "run")}, ${duration(spent.took_seconds)}`],
  ];
  return (
    <div class="figures">
      {figures.map(([name, value, remark]) => (
        <Figure name={name} value={value}>
          <span class="muted small">{remark}</span>
        </Figure>
      ))}
    </div>
  );
}

function News({ digest }: { digest: Digest }) {
  const { done, undone, failed, waiting, to_land: toLand } = digest;
  return (
    <div class="morning-columns">
      <div>
        {failed.length + waiting.length + toLand.length === 0 && (
          <Empty icon={CircleCheck} title="Nothing waits for you" />
        )}
        <Items title="Failed" cards={failed} item={WaitingItem} />
        <Items title="Waiting for you" cards={waiting} item={WaitingItem} />
        <Items title="Ready to land" cards={toLand} item={ToLandItem} />
      </div>
      <div>
        <SpendingChart version={digest.spent.runs} />
        <Items title="Done" cards={done} item={ClosedItem} />
        <Items title="Closed undone" cards={undone} item={ClosedItem} />
      </div>
    </div>
  );
}

function Present() {
  const [range, setRange] = useState<Range>("unread");
  const [timesRead, setTimesRead] = useState(0);
  const since = useMemo(() => {
    const { ms } = ranges[range];
    return ms === null ? null : { time: new Date(Date.now() - ms).toISOString() };
  }, [range]);
  const version = useMemo(() => ({}), [liveCards.value, timesRead]);
  const { data: digest, problem } = useQuery("digest", { since, peeks: true }, { version });
  const markRead = async () => {
    if (await command("digest", {})) setTimesRead(timesRead + 1);
  };
  const hasNews = !!digest && digest.done.length + digest.undone.length + digest.spent.runs > 0;
  return (
    <div class="morning">
      <div class="row wrap morning-head">
        <h2>{digest ? `Since ${digest.since ? moment(digest.since) : "the start"}` : "Morning"}</h2>
        <Radios
          label="Period"
          look="segments"
          options={Object.keys(ranges) as Range[]}
          draw={(option) => ranges[option].name}
          value={range}
          onPick={setRange}
        />
        {range === "unread" && hasNews && (
          <Button icon={CheckCheck} onClick={markRead}>
            Mark as read
          </Button>
        )}
      </div>
      {digest ? (
        [<Totals digest={digest} />, <News digest={digest} />]
      ) : (
        <Pending problem={problem} />
      )}
    </div>
  );
}

export function Morning() {
  if (!inPast.value) return <Present />;
  return (
    <Empty icon={History} title="The morning view shows only the present">
      <Button onClick={() => rewind(null)}>Go to the present</Button>
    </Empty>
  );
}
