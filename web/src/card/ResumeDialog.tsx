import { useState } from "preact/hooks";

import type { Mode } from "../../generated/schema";
import { refTo } from "../api/asks";
import type { Card } from "../api/card";
import { ModeTiles } from "../capture/ModeTiles";
import { command } from "../state/command";
import { DollarField, Submit } from "../ui/controls";
import { Modal } from "../ui/Modal";

/** Only what is picked here changes. A refinement has no policy to pick from. */
export function ResumeDialog({ card, action }: { card: Card; action: string }) {
  const [mode, setMode] = useState<Mode>();
  const [budget, setBudget] = useState("");
  const { mission } = card;
  const resume = async () => {
    const flags = { mode, budget: budget ? Number(budget) : undefined };
    return (await command("run", { ...refTo(card.id), resume: true, flags })) !== null;
  };
  return (
    <Modal title={`Go on with #${card.id}`} actions={<Submit>{action}</Submit>} onSubmit={resume}>
      <p>It goes on from where it stands, and keeps its route and its work.</p>
      {mission && <ModeTiles value={mode ?? mission.mode} onPick={setMode} />}
      {mission && (
        <DollarField
          label="Budget, in dollars"
          placeholder={String(mission.policy.budget ?? "As it is")}
          value={budget}
          onText={setBudget}
        />
      )}
    </Modal>
  );
}
