import type { MoveView, Stage } from "../../generated/schema";
import { refTo } from "../api/asks";
import { type Card, ownCheckpoint } from "../api/card";
import { ask } from "../api/client";
import { focusCard } from "../board/focus";
import { command } from "../state/command";
import { closeDialog } from "../state/dialog";
import { complain } from "../state/notices";
import { inPast, page } from "../state/route";
import { label } from "../text/format";
import { askFirst } from "../ui/Confirm";
import { approve } from "./approving";
import { saveEdit } from "./edit";

async function send(card: Card, to: Stage): Promise<void> {
  const ref = refTo(card.id);
  const scope = { checkpoint: ownCheckpoint(card)?.number };
  const moved = await (card.idea
    ? command("promote", ref)
    : command("move", { ...ref, to }, scope));
  if (moved && page.value.view === "board") focusCard(card.id, moved.stage);
}

/** A slip of the hand must not deliver or end work, so a move with an effect is asked about. */
function makeMove(card: Card, { to, effect, approves_work }: MoveView): void {
  const waiting = ownCheckpoint(card);
  const approval = waiting?.answers?.find(({ verb }) => verb === "approve");
  // As an approval it names its commit, and carries the choices for the findings.
  if (approves_work && waiting?.subject === "work" && approval)
    return approve(card, waiting, approval);
  if (!effect) return void send(card, to);
  const question = {
    title: `Move #${card.id} to ${label(to)}?`,
    says: [<strong>{card.title}</strong>, <p>{effect}</p>],
    action: `Move to ${label(to)}`,
    isRisky: true,
  };
  askFirst(question, () => send(card, to));
}

async function move(card: Card, pick: (walk: Stage[]) => Stage | undefined): Promise<void> {
  if (inPast.value) return;
  closeDialog();
  if (!(await saveEdit(card.id))) return;
  const { moves, walk } = (await ask("moves", refTo(card.id))).result;
  const to = pick(walk);
  const wanted = moves.find((one) => one.to === to);
  if (wanted) makeMove(card, wanted);
}

export function moveCard(card: Card, to: Stage): void {
  move(card, () => to).catch(complain);
}

export function moveOneStage(card: Card, direction: number): void {
  const beside = (walk: Stage[]) => walk[(card.idea ? -1 : walk.indexOf(card.stage)) + direction];
  move(card, beside).catch(complain);
}
