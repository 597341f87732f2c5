import { Stage, type TypeView } from "../../generated/schema";
import { closeDialog, openDialog } from "../state/dialog";
import { kept } from "../state/kept";
import { catalog } from "../state/live";
import { label } from "../text/format";
import { Button, Check, Select, Submit } from "../ui/controls";
import { Modal } from "../ui/Modal";
import { setKey, useConfig } from "./config";
import { AddByName, Table } from "./fields";

const optionalStages: Stage[] = ["prepare", "review", "deliver", "verify"];

function PromptDialog({ type, saved }: { type: string; saved: string }) {
  const prompt = kept(`prompt.${type}`, saved);
  const save = async () => {
    if (!(await setKey(`card_types.${type}.prompt`, prompt.value.trim() || null))) return;
    closeDialog();
    prompt.clear();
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

function TypeRow({ type, prompt }: { type: TypeView; prompt?: string }) {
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
          disabled={prompt === undefined}
          onClick={() => openDialog(<PromptDialog type={type.name} saved={prompt ?? ""} />)}
        >
          {prompt ? "Edit" : "Add"}
        </Button>
      </td>
    </tr>
  );
}

export function CardTypes() {
  const config = useConfig();
  return (
    <>
      <p class="muted">
        Every type walks Inbox, Doing and Closed. A card that has left Inbox keeps the stages it
        started with.
      </p>
      <Table
        label="Card types"
        heads={["Type", ...optionalStages.map(label), "Asks", "Role", "First prompt"]}
      >
        {catalog.value.types.map((type) => (
          <TypeRow
            key={type.name}
            type={type}
            prompt={config?.text(`card_types.${type.name}.prompt`)}
          />
        ))}
      </Table>
      <AddByName noun="type" onAdd={(name) => setKey(`card_types.${name}.asks`, true)} />
    </>
  );
}
