import { useState } from "preact/hooks";

import { catalog } from "../state/live";
import { label } from "../text/format";
import { Radios } from "../ui/controls";
import { StageChip } from "../ui/parts";
import { Table } from "./fields";

export function Sections() {
  const { types } = catalog.value;
  const [name, setName] = useState(types[0]?.name);
  return (
    <>
      <p class="muted">
        The headings that an agent must have written on a card when it leaves a stage. They cannot
        be changed.
      </p>
      <Radios
        label="Card type"
        look="pills"
        options={types.map((type) => type.name)}
        value={name}
        onPick={setName}
      />
      <Table label="Sections" heads={["Stage", "Written by", "Headings"]}>
        {types
          .find((type) => type.name === name)
          ?.sections.map(({ stage, role, sections }) => (
            <tr>
              <th scope="row">
                <StageChip stage={stage} />
              </th>
              <td>{label(role)}</td>
              <td>
                <div class="row wrap">
                  {sections.length > 0 ? sections.map((heading) => <code>{heading}</code>) : "None"}
                </div>
              </td>
            </tr>
          ))}
      </Table>
    </>
  );
}
