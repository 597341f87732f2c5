import { useState } from "preact/hooks";

import { Difficulty } from "../../generated/schema";
import { usualEffort } from "../capture/expected";
import { catalog } from "../state/live";
import { label } from "../text/format";
import { Check, Radios, Select } from "../ui/controls";
import { Pending } from "../ui/parts";
import { setKey, useConfig } from "./config";
import { Table } from "./fields";

const tiers = ["quality", "balanced", "budget"];

export function Models() {
  const [project, setProject] = useState<string>();
  const { config, problem } = useConfig(project);
  if (!config) return <Pending problem={problem} />;
  const tier = config.text("model_tier");
  // The cell shows the old model until the daemon says that another is in force.
  const save = async (key: string, input: HTMLInputElement) => {
    await setKey(key, input.value.trim() || null, project);
    input.value = input.defaultValue;
  };
  // A project may have a tier of its own.
  const usersOf = (one: string) =>
    catalog.value.projects
      .filter(({ name, settings }) => settings?.model_tier === one && (project ?? name) === name)
      .map(({ name }) => name);
  const headOf = (one: string) =>
    usersOf(one).length > 0 ? `${label(one)} (in use by ${usersOf(one).join(", ")})` : label(one);
  // Saves when it is left, or on Enter.
  const cell = (tier: string, difficulty: string) => {
    const key = `routing_table.${tier}.${difficulty}`;
    return (
      <td title={config.source(key)}>
        <input
          key={`${project} ${config.text(key)}`}
          aria-label={`Model for ${difficulty} cards in the ${tier} tier`}
          defaultValue={config.text(key)}
          onChange={(event) => save(key, event.currentTarget)}
        />
      </td>
    );
  };
  return (
    <>
      <p class="muted">
        A card's difficulty and the tier choose its model. An emptied cell goes back to its default.
      </p>
      <div class="row wrap">
        <Select
          label="Applies to"
          none="Every project"
          options={catalog.value.projects.map(({ name }) => name)}
          nameOf={String}
          value={project}
          onPick={setProject}
        />
        <Radios
          label="Tier"
          look="segments"
          options={tiers}
          value={tier}
          onPick={(to) => setKey("model_tier", to, project)}
        />
        <Check
          checked={config.text("dynamic_routing") === "true"}
          onToggle={(on) => setKey("dynamic_routing", on, project)}
        >
          Difficulty chooses the model
        </Check>
      </div>
      <Table label="Model table" heads={["Difficulty", ...tiers.map(headOf), "Effort"]}>
        {Difficulty.map((difficulty) => (
          <tr>
            <th scope="row">{label(difficulty)}</th>
            {tiers.map((one) => cell(one, difficulty))}
            <td>{usualEffort(difficulty)}</td>
          </tr>
        ))}
      </Table>
    </>
  );
}
