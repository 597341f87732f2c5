// Competing attempts, side by side.

import type { AttemptView } from "../../generated/schema";
import { type Card, ownCheckpoint } from "../api/card";
import { command } from "../state/command";
import { cardLink, inPast } from "../state/route";
import { capital, costOf, wantOf } from "../text/format";
import { Markdown } from "../text/Markdown";
import { askFirst } from "../ui/Confirm";
import { Button } from "../ui/controls";
import { Pending, Section } from "../ui/parts";
import { Headline } from "./Evidence";
import { TotalStat } from "./FileList";
import { Files } from "./FileView";
import { Fold, Output } from "./Output";
import { useDiff } from "./useDiff";

/** With more, each one's changes start folded. */
const mostFilesUnfolded = 3;

function choose(card: Card, attempt: number): void {
  const waiting = ownCheckpoint(card);
  const offered = waiting?.answers?.find((one) => one.verb === "choose" && one.attempt === attempt);
  const effect =
    offered?.effect ??
    "The card takes its work, and any other work on the card is stopped and dropped. " +
      "It is checked again, and may then be delivered with no further approval.";
  askFirst(
    {
      title: `Choose attempt #${attempt}?`,
      says: <p>{effect}</p>,
      action: "Take its work",
      isRisky: true,
    },
    () => command("choose", { attempt: String(attempt) }, { checkpoint: waiting?.number }),
  );
}

function StateChip({ card, attempt }: { card: Card; attempt: Card }) {
  const waiting = ownCheckpoint(attempt);
  if (attempt.id === card.chosen_attempt) return <span class="chip accent">Chosen</span>;
  if (attempt.resolution === "done") return <span class="chip good">Its checks hold</span>;
  if (attempt.resolution) return <span class="chip">Given up</span>;
  return <span class="chip attention">{waiting ? wantOf(waiting) : "At work"}</span>;
}

function Work({ attempt }: { attempt: Card }) {
  const { data: files, problem } = useDiff(attempt, "all");
  if (!files) return <Pending problem={problem} />;
  if (files.length === 0) return <p class="muted">No file has changed.</p>;
  return (
    <Fold head={<TotalStat files={files} />} startsOpen={files.length <= mostFilesUnfolded}>
      <Files files={files} layout="unified" />
    </Fold>
  );
}

function Attempt({ card, attempt }: { card: Card; attempt: AttemptView }) {
  const { id, verification } = attempt.card;
  const facts = [attempt.account, attempt.model, costOf(attempt.card)];
  return (
    <li aria-label={`Attempt #${id}`} data-chosen={id === card.chosen_attempt}>
      <div class="row wrap">
        <a href={cardLink(id, "review")}>#{id}</a>
        <StateChip card={card} attempt={attempt.card} />
        <span class="muted small grow">{facts.filter(Boolean).join(" · ")}</span>
        {attempt.may_choose && !inPast.value && (
          <Button onClick={() => choose(card, id)}>Choose #{id}</Button>
        )}
      </div>
      <div class="stack">
        {verification && <Headline found={verification} />}
        {attempt.fails.map(({ tests, failures }) => (
          <Fold head={<span class="bad">Fails the tests of #{tests}</span>}>
            <Output text={failures} />
          </Fold>
        ))}
      </div>
      <Markdown text={attempt.summary ?? ""} />
      <div>
        <Work attempt={attempt.card} />
      </div>
    </li>
  );
}

interface Props {
  card: Card;
  attempts: AttemptView[];
  reason: string | null;
}

export function Attempts({ card, attempts, reason }: Props) {
  if (attempts.length === 0) return null;
  const chosen = card.chosen_attempt;
  return (
    <Section title="Attempts">
      {reason && (
        <Markdown text={chosen ? `#${chosen} was chosen, as ${reason}` : capital(reason)} />
      )}
      <ul class="attempts">
        {attempts.map((attempt) => (
          <Attempt key={attempt.card.id} card={card} attempt={attempt} />
        ))}
      </ul>
    </Section>
  );
}
