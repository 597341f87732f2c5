import type { Stage } from "../../generated/schema";
import { refTo } from "../api/asks";
import type { Card } from "../api/card";
import { ask } from "../api/client";
import { focusCard } from "../board/focus";
import { command } from "../state/command";
import { closeDialog, openDialog } from "../state/dialog";
import { complain } from "../state/notices";
import { inPast, page } from "../state/route";
import { label } from "../text/format";
import { Button, Submit } from "../ui/controls";
import { Modal } from "../ui/Modal";

async function send(card: Card, to: Stage): Promise<void> {
  closeDialog();
  const ref = refTo(card.id);
  const moved = await (card.idea ? command("promote", ref) : command("move", { ...ref, to }));
  if (moved && page.value.view === "board") focusCard(card.id, moved.stage);
}

function ConfirmMove({ card, to }: { card: Card; to: Stage }) {
  const actions = (
    <>
      <Button autofocus onClick={closeDialog}>
        Cancel
      </Button>
      <Submit tone="danger">Move to {label(to)}</Submit>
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

async function stageBeside(card: Card, direction: number): Promise<Stage | undefined> {
  const { walk } = (await ask("moves", refTo(card.id))).result;
  return walk[(card.idea ? -1 : walk.indexOf(card.stage)) + direction];
}

export function moveOneStage(card: Card, direction: number): void {
  if (inPast.value) return;
  stageBeside(card, direction).then((to) => to && moveCard(card, to), complain);
}
