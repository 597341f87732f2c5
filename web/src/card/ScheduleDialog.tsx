import { useState } from "preact/hooks";

import { refTo } from "../api/asks";
import type { Card } from "../api/card";
import { changesSince, noSchedule } from "../capture/schedule";
import { ScheduleFields } from "../capture/ScheduleFields";
import { command } from "../state/command";
import { Submit } from "../ui/controls";
import { Modal } from "../ui/Modal";

export function ScheduleDialog({ card }: { card: Card }) {
  const [base] = useState(card.fires?.schedule ?? noSchedule);
  const [schedule, setSchedule] = useState(base);
  const save = async () => {
    const changes = { schedule: changesSince(base, schedule) };
    return (await command("edit-card", { ...refTo(card.id), changes })) !== null;
  };
  return (
    <Modal title={`Schedule of #${card.id}`} actions={<Submit>Save</Submit>} onSubmit={save}>
      <ScheduleFields value={schedule} onChange={setSchedule} />
    </Modal>
  );
}
