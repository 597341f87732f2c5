import { refTo } from "../api/asks";
import { command } from "../state/command";
import { clearIfStill, kept } from "../state/kept";
import { go } from "../state/route";
import { DraftArea, Submit } from "../ui/controls";
import { Modal } from "../ui/Modal";

export function ForkDialog({ card, seq }: { card: number; seq: number }) {
  const note = kept(`fork.${card}`, "");
  const fork = async () => {
    const sent = note.value;
    const forked = await command("fork", { ...refTo(card), from: { seq }, note: sent });
    if (!forked) return false;
    clearIfStill(note, sent);
    go({ view: "card", id: forked.id }, null);
    return true;
  };
  return (
    <Modal
      title={`Fork #${card} from event ${seq}`}
      actions={<Submit>Fork</Submit>}
      onSubmit={fork}
    >
      <p>
        Files a new card in Inbox with the text, the code and the unfinished subcards that #{card}{" "}
        had then. The original is untouched.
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
