import { useState } from "preact/hooks";

import { refTo } from "../api/asks";
import type { Card } from "../api/card";
import { command } from "../state/command";
import { Check, Submit } from "../ui/controls";
import { Modal } from "../ui/Modal";

export function LandDialog({ card, effect }: { card: Card; effect: string | null }) {
  const [pushes, setPushes] = useState(false);
  const land = async () => (await command("land", { ...refTo(card.id), pushes })) !== null;
  return (
    <Modal
      title={`Land #${card.id}?`}
      actions={<Submit>{pushes ? "Merge and push" : "Merge"}</Submit>}
      onSubmit={land}
    >
      <p>{effect}</p>
      <Check checked={pushes} onToggle={setPushes}>
        Push it to the remote afterwards
      </Check>
    </Modal>
  );
}
