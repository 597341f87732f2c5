import { useState } from "preact/hooks";

import { refTo } from "../api/asks";
import { type Card, ownCheckpoint } from "../api/card";
import { command } from "../state/command";
import { closeDialog } from "../state/dialog";
import { kept } from "../state/kept";
import { Check, DraftArea, Submit } from "../ui/controls";
import { Modal } from "../ui/Modal";
import { forgetReview } from "./draft";

export function RejectDialog({ card }: { card: Card }) {
  const why = kept(`reject.${card.id}`, "");
  const [undoes, setUndoes] = useState(true);
  const reject = async () => {
    const fields = { ...refTo(card.id), why: why.value, keep_branch: !undoes };
    if (!(await command("reject", fields, { checkpoint: ownCheckpoint(card)?.number }))) return;
    why.clear();
    forgetReview(card.id);
    closeDialog();
  };
  return (
    <Modal
      title={`Reject #${card.id}`}
      actions={<Submit tone="danger">Reject and close</Submit>}
      onSubmit={reject}
    >
      <DraftArea label="Reason" placeholder="Why, for the record" rows={3} autofocus draft={why} />
      <Check checked={undoes} onToggle={setUndoes}>
        Undo the work. Otherwise its branch is kept.
      </Check>
    </Modal>
  );
}
