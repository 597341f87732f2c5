import { X } from "lucide-preact";
import { useState } from "preact/hooks";

import { refTo } from "../api/asks";
import type { Card } from "../api/card";
import { command } from "../state/command";
import { inPast } from "../state/route";
import { IconButton } from "../ui/controls";
import { CardLink } from "../ui/parts";

export function Blockers({ card }: { card: Card }) {
  const [typed, setTyped] = useState("");
  const blockers = card.blocked_by ?? [];
  const set = (refs: (number | string)[]) =>
    command("edit-card", { ...refTo(card.id), links: { blocked_by: refs.join(",") } });
  const add = async (event: Event) => {
    event.preventDefault();
    if (await set([...blockers, typed.replaceAll("#", "")])) setTyped("");
  };
  return (
    <form class="blockers" onSubmit={add}>
      {blockers.map((id) => (
        <div class="row">
          <CardLink id={id} />
          {!inPast.value && (
            <IconButton
              icon={X}
              label={`Remove blocker #${id}`}
              onClick={() => set(blockers.filter((other) => other !== id))}
            />
          )}
        </div>
      ))}
      <input
        aria-label="Add a blocker"
        placeholder="Add by number"
        required
        disabled={inPast.value}
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
    </form>
  );
}
