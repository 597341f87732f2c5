import { Stage, type TypeView } from "../../generated/schema";
import { openDialog } from "../state/dialog";
import { clearIfStill, kept } from "../state/kept";
import { catalog } from "../state/live";
import { label } from "../text/format";
import { Button, Check, Select, Submit } from "../ui/controls";
import { Modal } from "../ui/Modal";
import { Pending } from "../ui/parts";
import { createWithKey, setKey, useConfig } from "./config";
import { AddByName, RemoveGroup, Table } from "./fields";

const optionalStages: Stage[] = ["prepare", "review", "deliver", "verify"];

function PromptDialog({ type, saved }: { type: string; saved: string }) {
  const prompt = kept(`prompt.${type}`, saved);
  const save = async () => {
    const sent = prompt.value;
    const isSaved = await setKey(`card_types.${type}.prompt`, sent.trim() || null);
    return isSaved && clearIfStill(prompt, sent);
  };
  return (
    <Modal title={`First prompt of ${type} cards`} onSubmit={save} actions={<Submit>Save</Submit>}>
      <textarea
        aria-label="First prompt"
        placeholder="Added to what the card's first agent is told"
        rows={8}
        autofocus
        value={prompt.value}
        onInput={(event) => prompt.set(event.currentTarget.value)}
      />
    </Modal>
  );
}

function RemoveType({ type: { name, is_built_in } }: { type: TypeView }) {
  return (
    <RemoveGroup
      group={`card_types.${name}`}
      action={is_built_in ? `Remove your changes to ${name}` : `Remove the type ${name}`}
      says="Its stages and its first prompt are deleted from the settings. Cards that have started keep their stages."
    />
  );
}

function TypeRow({
  type,
  prompt,
  isInFile,
}: {
  type: TypeView;
  prompt: string;
  isInFile: boolean;
}) {
  const key = `card_types.${type.name}`;
  const walk = (stage: Stage, walks: boolean) =>
    setKey(
      `${key}.stages`,
      Stage.filter((one) => (one === stage ? walks : type.stages.includes(one))),
    );
  return (
    <tr>
      <th scope="row">{label(type.name)}</th>
      {optionalStages.map((stage) => (
        <td>
          <Check
            label={`${type.name} walks ${stage}`}
            checked={type.stages.includes(stage)}
            onToggle={(walks) => walk(stage, walks)}
          />
        </td>
      ))}
      <td>
        <Check
          label={`${type.name} asks for approval of its plan`}
          checked={type.asks}
          onToggle={(asks) => setKey(`${key}.asks`, asks)}
        />
      </td>
      <td>
        <Select
          label={`Role of ${type.name}`}
          options={["plain", "master", "sub"]}
          value={type.role}
          onPick={(role) => setKey(`${key}.role`, role ?? null)}
        />
      </td>
      <td>
        <Button
          tone="quiet"
          aria-label={`${prompt ? "Edit" : "Add"} the first prompt of ${type.name}`}
          onClick={() => openDialog(<PromptDialog type={type.name} saved={prompt} />)}
        >
          {prompt ? "Edit" : "Add"}
        </Button>
      </td>
      <td>{(isInFile || !type.is_built_in) && <RemoveType type={type} />}</td>
    </tr>
  );
}

export function CardTypes() {
  const { config, problem } = useConfig();
  if (!config) return <Pending problem={problem} />;
  return (
    <>
      <p class="muted">
        Every type walks Inbox, Doing and Closed. A card that has left Inbox keeps the stages it
        started with.
      </p>
      <Table
        label="Card types"
        heads={["Type", ...optionalStages.map(label), "Asks", "Role", "First prompt", "Remove"]}
      >
        {catalog.value.types.map((type) => (
          <TypeRow
            key={type.name}
            type={type}
            prompt={config.text(`card_types.${type.name}.prompt`)}
            isInFile={config.sets(`card_types.${type.name}`)}
          />
        ))}
      </Table>
      <AddByName noun="type" onAdd={(name) => createWithKey(`card_types.${name}.asks`, true)} />
    </>
  );
}
