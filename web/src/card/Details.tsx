import type { ComponentChildren } from "preact";

import { Difficulty } from "../../generated/schema";
import { type Fields, refTo } from "../api/asks";
import type { Card } from "../api/card";
import { describeSchedule } from "../capture/schedule";
import { command } from "../state/command";
import { openDialog } from "../state/dialog";
import { catalog } from "../state/live";
import { inPast } from "../state/route";
import { costOf, dollars, label, moment } from "../text/format";
import { OutsideLink } from "../text/Markdown";
import { askFirst } from "../ui/Confirm";
import { Button, Radios, Select } from "../ui/controls";
import { CardLink, Suggested } from "../ui/parts";
import { Actions } from "./Actions";
import { Blockers } from "./Blockers";
import { ScheduleDialog } from "./ScheduleDialog";

function Fact({ name, children }: { name: string; children: ComponentChildren }) {
  if (!children) return null;
  return (
    <>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </>
  );
}

function overridesOf({ overrides }: Card): string {
  const { pins = [], ...others } = overrides ?? {};
  const pinned = pins.map(
    ({ stage, model, effort }) =>
      `${label(stage)} on ${[model, effort].filter(Boolean).join(", ")}`,
  );
  const set = Object.entries(others).filter(([, value]) => value && String(value));
  return [
    ...set.map(([key, value]) => (value === true ? label(key) : `${label(key)}: ${String(value)}`)),
    ...pinned,
  ].join(" · ");
}

function missionOf({ mission }: Card): string {
  if (!mission) return "";
  const { route, mode, policy } = mission;
  const budget = policy.budget ? `up to ${dollars(policy.budget)}` : "";
  return [`${label(route)} route`, mode, budget].filter(Boolean).join(" · ");
}

function rate(card: Card, difficulty?: Difficulty): void {
  const send = () => command("edit-card", { ...refTo(card.id), changes: { difficulty } });
  if (!card.overrides?.pins?.length) return void send();
  const says = <p>A new difficulty clears the card's pinned models and efforts.</p>;
  askFirst({ title: "Clear its pins?", says, action: "Clear them", isRisky: true }, send);
}

function Fires({ card }: { card: Card }) {
  const { fires } = card;
  return (
    <div class="fires">
      {fires && <p>{describeSchedule(fires.schedule)}</p>}
      {fires?.next_at && <p class="muted">Next {moment(fires.next_at)}</p>}
      {!inPast.value && (
        <Button tone="quiet" onClick={() => openDialog(<ScheduleDialog card={card} />)}>
          {fires ? "Change the schedule" : "Add a schedule"}
        </Button>
      )}
    </div>
  );
}

export function Details({ card }: { card: Card }) {
  const edit = (fields: Omit<Fields<"edit-card">, "ref">) =>
    command("edit-card", { ...refTo(card.id), ...fields });
  const { projects, types } = catalog.value;
  const isInInbox = card.stage === "inbox" && !inPast.value;
  const mayFire = !!card.fires || (isInInbox && !card.idea && !card.parent && !card.run_of);
  const request = card.pull_request;
  const link = (id?: number | null) => !!id && <CardLink id={id} />;
  return (
    <section class="details" aria-label="Details">
      <dl>
        <Fact name="Project">
          {isInInbox ? (
            <Radios
              label="Project"
              look="pills"
              options={projects.map(({ name }) => name)}
              draw={String}
              value={card.project}
              onPick={(project) => project !== card.project && edit({ project })}
            />
          ) : (
            card.project
          )}
        </Fact>
        <Fact name="Type">
          {isInInbox ? (
            <Select
              label="Type"
              options={types.map(({ name }) => name)}
              value={card.type}
              onPick={(type) => edit({ changes: { type } })}
            />
          ) : (
            label(card.type)
          )}
        </Fact>
        <Fact name="Difficulty">
          <Select
            label="Difficulty"
            options={Difficulty}
            value={card.difficulty}
            disabled={inPast.value}
            onPick={(difficulty) => rate(card, difficulty)}
          />
          {card.difficulty_is_suggested && <Suggested />}
        </Fact>
        <Fact name="Blocked by">{card.stage !== "closed" && <Blockers card={card} />}</Fact>
        <Fact name="Mission">{missionOf(card)}</Fact>
        <Fact name="Masterplan">{link(card.parent)}</Fact>
        <Fact name="Run of">{link(card.run_of)}</Fact>
        <Fact name="Follows">{link(card.follows)}</Fact>
        <Fact name="Reverts">{link(card.reverts)}</Fact>
        <Fact name="Fork of">{link(card.origin?.card)}</Fact>
        <Fact name="Fires">{mayFire && <Fires card={card} />}</Fact>
        <Fact name="Overrides">{overridesOf(card)}</Fact>
        <Fact name="Branch">
          {card.branch && (
            <code class="clipped" title={card.branch}>
              {card.branch}
            </code>
          )}
        </Fact>
        <Fact name="Pull request">
          {request && (
            <OutsideLink href={request.url}>
              #{request.number}, {request.state}
            </OutsideLink>
          )}
        </Fact>
        <Fact name="Cost">{costOf(card)}</Fact>
        <Fact name="Resolution">{card.resolution && label(card.resolution)}</Fact>
      </dl>
      {!inPast.value && <Actions card={card} />}
    </section>
  );
}
