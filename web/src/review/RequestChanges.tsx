import { Trash2 } from "lucide-preact";

import { refTo } from "../api/asks";
import { awaitsReview, type Card, ownCheckpoint } from "../api/card";
import { command } from "../state/command";
import { closeDialog } from "../state/dialog";
import { DraftArea, IconButton, Submit } from "../ui/controls";
import { Modal } from "../ui/Modal";
import { Section } from "../ui/parts";
import {
  choiceFor,
  choicesOf,
  commentsOf,
  dropComment,
  forgetReview,
  fullNote,
  noteOf,
  whereIs,
} from "./draft";
import { SeverityChip } from "./Findings";

export function RequestChanges({ card }: { card: Card }) {
  const isOfWork = awaitsReview(card);
  const comments = commentsOf(card.id);
  const fixes = (card.findings ?? []).filter(
    (finding) => isOfWork && choiceFor(card, finding) === "fix",
  );
  const send = async () => {
    const choices = isOfWork ? choicesOf(card) : [];
    const note = fullNote(card.id) || (fixes.length > 0 ? "Fix the findings." : "");
    const scope = { checkpoint: ownCheckpoint(card)?.number };
    if (!(await command("changes", { ...refTo(card.id), note, choices }, scope))) return;
    forgetReview(card.id);
    closeDialog();
  };
  return (
    <Modal
      title={`Request changes to #${card.id}`}
      actions={<Submit>Send back</Submit>}
      onSubmit={send}
    >
      <DraftArea
        label="Note"
        placeholder="What should be different?"
        rows={4}
        autofocus
        required={comments.length + fixes.length === 0}
        draft={noteOf(card.id)}
      />
      {comments.length > 0 && (
        <Section title="Comments to send">
          <ul class="boxed">
            {comments.map((comment) => (
              <li class="row">
                <div class="grow">
                  <code>{whereIs(comment)}</code>
                  <p>{comment.text}</p>
                </div>
                <IconButton
                  icon={Trash2}
                  label={`Delete the comment on ${whereIs(comment)}`}
                  onClick={() => dropComment(card.id, comment)}
                />
              </li>
            ))}
          </ul>
        </Section>
      )}
      {fixes.length > 0 && (
        <Section title="Findings to fix">
          <ul class="boxed">
            {fixes.map((finding) => (
              <li class="row">
                <SeverityChip finding={finding} /> {finding.title}
              </li>
            ))}
          </ul>
        </Section>
      )}
    </Modal>
  );
}
