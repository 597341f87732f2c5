import { Plus, Trash2 } from "lucide-preact";
import type { ComponentChildren, RenderableProps } from "preact";
import { useState } from "preact/hooks";

import { askFirst } from "../ui/Confirm";
import { Button, IconButton } from "../ui/controls";
import { setKey } from "./config";

export function AddByName(props: {
  noun: string;
  onAdd: (name: string) => Promise<boolean>;
  children?: ComponentChildren;
}) {
  const [name, setName] = useState("");
  const add = async (event: Event) => {
    event.preventDefault();
    if (await props.onAdd(name.trim())) setName("");
  };
  return (
    <form class="row wrap" onSubmit={add}>
      <input
        aria-label={`Name of the new ${props.noun}`}
        placeholder="Name"
        required
        pattern="[^.]+"
        title="A name without dots"
        value={name}
        onInput={(event) => setName(event.currentTarget.value)}
      />
      {props.children}
      <Button type="submit" icon={Plus}>
        Add {props.noun}
      </Button>
    </form>
  );
}

/** Takes a whole group of keys out of the workspace's file. */
export function RemoveGroup(props: { group: string; action: string; says: string }) {
  const { group, action } = props;
  const question = {
    title: `${action}?`,
    says: <p>{props.says}</p>,
    action: "Yes, remove",
    isRisky: true,
  };
  return (
    <IconButton
      icon={Trash2}
      label={action}
      onClick={() => askFirst(question, () => setKey(group, null))}
    />
  );
}

export function Table({
  label,
  heads,
  children,
}: RenderableProps<{ label: string; heads: string[] }>) {
  return (
    <div class="table" role="region" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {heads.map((head) => (
              <th scope="col">{head}</th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}
