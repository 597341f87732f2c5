import { refTo } from "../api/asks";
import { type Card, type Stage, stages } from "../api/card";
import { focusCard } from "../board/focus";
import { command } from "../state/command";
import { closeDialog, openDialog } from "../state/dialog";
import { catalog } from "../state/live";
import { inPast, page } from "../state/route";
import { label } from "../text/format";
import { Button } from "../ui/controls";
import { Modal } from "../ui/Modal";

async function send(card: Card, to: Stage): Promise<void> {
  closeDialog();
  if (card.idea && !(await command("promote", refTo(card.id)))) return;
  const isThere = card.idea && to === "inbox";
  const moved = isThere ? card : await command("move", { ...refTo(card.id), to });
  if (moved && page.value.view === "board") focusCard(card.id, moved.stage);
}

function ConfirmMove({ card, to }: { card: Card; to: Stage }) {
  const actions = (
    <>
      <Button autofocus onClick={closeDialog}>
        Cancel
      </Button>
      <Button type="submit" tone="danger">
        Move to {label(to)}
      </Button>
    </>
  );
  return (
    <Modal
      title={`Move #${card.id} to ${label(to)}?`}
      actions={actions}
      onSubmit={() => send(card, to)}
    >
      <p>
        This stops the work on <strong>{card.title}</strong>
        {card.open_subcards ? " and its open subcards" : ""}, and drops what has not been delivered.
        Its text and history stay.
      </p>
    </Modal>
  );
}

/** A slip of the hand must not end work that is under way, so that is asked about first. */
export function moveCard(card: Card, to: Stage): void {
  const isAtRest = (stage: Stage) => stage === "inbox" || stage === "closed";
  if (inPast.value) return;
  if (isAtRest(to) && !isAtRest(card.stage) && card.branch)
    openDialog(<ConfirmMove card={card} to={to} />);
  else void send(card, to);
}

export function moveOneStage(card: Card, direction: number): void {
  const walked = catalog.value.types.find(({ name }) => name === card.type)?.stages ?? stages;
  const order = stages.filter((stage) => stage === card.stage || walked.includes(stage));
  const to = order[(card.idea ? -1 : order.indexOf(card.stage)) + direction];
  if (to) moveCard(card, to);
}
