import { refTo } from "../api/asks";
import type { Card } from "../api/card";
import { command } from "../state/command";
import { closeDialog } from "../state/dialog";
import { kept } from "../state/kept";
import { go } from "../state/route";
import { DraftArea, Submit } from "../ui/controls";
import { Modal } from "../ui/Modal";

export function ForkDialog({ card, seq }: { card: Card; seq: number }) {
  const note = kept(`fork.${card.id}`, "");
  const fork = async () => {
    const forked = await command("fork", { ...refTo(card.id), from: { seq }, note: note.value });
    if (!forked) return;
    note.clear();
    closeDialog();
    go({ view: "card", id: forked.id }, null);
  };
  return (
    <Modal
      title={`Fork #${card.id} from event ${seq}`}
      actions={<Submit>Fork</Submit>}
      onSubmit={fork}
    >
      <p>
        Files a new card in Inbox with the text and code that <strong>{card.title}</strong> had
        then. The original is untouched.
      </p>
      <DraftArea
        label="Note"
        placeholder="What should go differently this time?"
        rows={3}
        autofocus
        draft={note}
      />
    </Modal>
  );
}
