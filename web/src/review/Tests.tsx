import {
  CircleCheck,
  CircleMinus,
  CircleX,
  type LucideIcon,
  Shuffle,
  ShieldCheck,
} from "lucide-preact";
import { useMemo, useState } from "preact/hooks";

import { type TestList, TestStanding, type TestView } from "../../generated/schema";
import { refTo } from "../api/asks";
import type { Card } from "../api/card";
import { useQuery } from "../state/query";
import { at } from "../state/route";
import { count } from "../text/format";
import { Button } from "../ui/controls";
import { Pending } from "../ui/parts";
import { Fold, Output } from "./Output";

interface Look {
  title: string;
  icon: LucideIcon;
  tone: string;
}

const looks: Record<TestStanding, Look> = {
  failed: { title: "Tests that fail", icon: CircleX, tone: "bad" },
  proves: { title: "Tests that prove the change", icon: ShieldCheck, tone: "good" },
  flaky: { title: "Flaky tests", icon: Shuffle, tone: "attention" },
  "fails-on-base": { title: "Tests that fail on the base too", icon: CircleX, tone: "attention" },
  skipped: { title: "Skipped tests", icon: CircleMinus, tone: "muted" },
  passed: { title: "Other tests that pass", icon: CircleCheck, tone: "good" },
};

const firstPage = 8;
const nextPage = 200;
/** Fewer are taken in at a glance. */
const leastToSearch = 10;

function TestRow({ test, startsOpen }: { test: TestView; startsOpen: boolean }) {
  const name = (
    <span class="mono">
      {test.name.split("::").map((part, index) => [index > 0 && ["::", <wbr />], part])}
    </span>
  );
  if (!test.output) return <li class="plain">{name}</li>;
  return (
    <li>
      <Fold head={name} startsOpen={startsOpen}>
        {test.standing === "proves" && <p class="muted small">Without the change it fails:</p>}
        <Output text={test.output} />
      </Fold>
    </li>
  );
}

interface GroupProps {
  standing: TestStanding;
  tests: TestView[];
  isSearched: boolean;
}

function Group({ standing, tests, isSearched }: GroupProps) {
  const [shown, setShown] = useState(firstPage);
  const { title, icon: Icon, tone } = looks[standing];
  const isRoutine = standing === "passed" || standing === "skipped";
  const head = (
    <>
      <Icon class={tone} size={15} aria-hidden />
      <strong>{title}</strong>
      <span class="muted">{tests.length.toLocaleString("en")}</span>
    </>
  );
  return (
    <li>
      <Fold key={isSearched} head={head} startsOpen={isSearched || !isRoutine}>
        <ul class="tests" aria-label={title}>
          {tests.slice(0, shown).map((test, index) => (
            <TestRow
              key={test.name}
              test={test}
              startsOpen={standing === "failed" && index === 0}
            />
          ))}
        </ul>
        {tests.length > shown && (
          <Button tone="quiet" repeats onClick={() => setShown(shown + nextPage)}>
            Show {Math.min(nextPage, tests.length - shown)} more
          </Button>
        )}
      </Fold>
    </li>
  );
}

function Groups({ list: { tests, unlisted } }: { list: TestList }) {
  const [search, setSearch] = useState("");
  const wanted = search.trim().toLowerCase();
  const groups = useMemo(() => {
    const found = tests.filter(({ name }) => name.toLowerCase().includes(wanted));
    return TestStanding.map((standing) => ({
      standing,
      tests: found.filter((test) => test.standing === standing),
    })).filter((group) => group.tests.length > 0);
  }, [tests, wanted]);
  return (
    <>
      {tests.length >= leastToSearch && (
        <li class="test-search">
          <input
            type="search"
            aria-label="Find a test"
            placeholder={`Find one of ${count(tests.length, "test")}`}
            value={search}
            onInput={(event) => setSearch(event.currentTarget.value)}
          />
        </li>
      )}
      {groups.map((group) => (
        <Group key={group.standing} {...group} isSearched={wanted !== ""} />
      ))}
      {wanted && groups.length === 0 && <li class="muted">No test has that in its name.</li>}
      {unlisted > 0 && <li class="muted">Grid has no name for {count(unlisted, "more test")}.</li>}
    </>
  );
}

/** Rows of the evidence's list. */
export function Tests({ card }: { card: Card }) {
  const version = JSON.stringify(card.verification);
  const { data, problem } = useQuery("tests", refTo(card.id), { at: at.value, version });
  if (data) return <Groups list={data} />;
  return (
    <li>
      <Pending problem={problem} />
    </li>
  );
}
