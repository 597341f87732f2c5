import { BookOpen, Bot, Footprints, Network, Sparkles } from "lucide-preact";

import { Difficulty } from "../../generated/schema";
import { catalog } from "../state/live";
import { notify } from "../state/notices";
import { label } from "../text/format";
import { Radios, Select } from "../ui/controls";
import { Section, Suggested } from "../ui/parts";
import { type Choice, draft, draftOf, revise, typeTiles } from "./draft";
import { type MaybeSettings, usualEffort, usualModel } from "./expected";

const tiles = {
  auto: { icon: Sparkles, name: "Auto", says: "Feature, bug or chore" },
  research: { icon: BookOpen, name: "Research", says: "Reads and answers" },
  master: { icon: Network, name: "Masterplan", says: "Splits into subcards" },
  agent: { icon: Bot, name: "Agent", says: "Goes straight to work" },
  guided: { icon: Footprints, name: "Guided", says: "You take turns" },
};

function drawTile(type: keyof typeof tiles) {
  const { icon: Icon, name, says } = tiles[type];
  return (
    <>
      <strong>
        <Icon size={14} aria-hidden /> {name}
      </strong>
      <small>{says}</small>
    </>
  );
}

export function TypeTiles({ choice }: { choice: Choice<string> }) {
  const others = catalog.value.types
    .filter(({ name, role }) => !(name in tiles) && role !== "sub")
    .map(({ name }) => name);
  const aside = (
    <>
      {choice.isSuggested && <Suggested />}
      <span class="grow" />
      <Select
        label="Another type"
        none="Other…"
        options={others}
        value={others.find((name) => name === choice.value)}
        onPick={(type) => revise({ type })}
      />
    </>
  );
  return (
    <Section title="Type" aside={aside}>
      <Radios
        label="Type"
        look="tiles"
        options={typeTiles}
        value={typeTiles.find((type) => type === choice.value)}
        draw={drawTile}
        onPick={(type) => revise({ type })}
      />
    </Section>
  );
}

function pickDifficulty(difficulty: Difficulty): void {
  const { pins } = draft.value;
  revise({ difficulty, pins: [] });
  if (pins.length === 0) return;
  const run = () => draftOf("card").set({ ...draftOf("card").value, pins });
  notify({ message: "The difficulty has cleared your pins", action: { label: "Keep them", run } });
}

export function Ladder({
  choice,
  settings,
}: {
  choice: Choice<Difficulty>;
  settings: MaybeSettings;
}) {
  const isCustom = draft.value.pins.length > 0;
  const drawRung = (rung: Difficulty) => (
    <>
      <strong>{label(rung)}</strong>
      <small>
        {usualModel(settings, rung)}, {usualEffort(rung)} effort
      </small>
    </>
  );
  return (
    <Section title="Difficulty" aside={choice.isSuggested && <Suggested />}>
      <Radios
        label="Difficulty"
        look="tiles"
        options={Difficulty}
        value={isCustom ? undefined : choice.value}
        draw={drawRung}
        onPick={pickDifficulty}
      >
        <div class={isCustom ? "option state chosen" : "option state"} aria-current={isCustom}>
          <strong>Custom</strong>
          <small>{isCustom ? `${label(choice.value)}, with pins` : "Pin a stage below"}</small>
        </div>
      </Radios>
    </Section>
  );
}
