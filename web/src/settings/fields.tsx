import { Plus } from "lucide-preact";
import type { ComponentChildren, RenderableProps } from "preact";
import { useState } from "preact/hooks";

import { Button } from "../ui/controls";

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
