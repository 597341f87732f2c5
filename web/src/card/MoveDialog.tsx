import { useEffect, useRef } from "preact/hooks";

import type { MoveView } from "../../generated/schema";
import { refTo } from "../api/asks";
import type { Card } from "../api/card";
import { openDialog } from "../state/dialog";
import { useQuery } from "../state/query";
import { inPast } from "../state/route";
import { label } from "../text/format";
import { Sentence } from "../text/Sentence";
import { isRepeated } from "../ui/controls";
import { Modal } from "../ui/Modal";
import { Pending, StageDot } from "../ui/parts";
import { moveCard } from "./moving";

type Move = Pick<MoveView, "to" | "refusal">;

export function openMoveDialog(card: Card): void {
  if (!inPast.value) openDialog(<MoveDialog card={card} />);
}

function stepThrough(event: KeyboardEvent): void {
  const button = event.target as HTMLElement;
  const next = { ArrowUp: button.previousElementSibling, ArrowDown: button.nextElementSibling }[
    event.key
  ];
  if (next instanceof HTMLElement) next.focus();
}

function Moves({ card, moves }: { card: Card; moves: Move[] }) {
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => list.current?.querySelector<HTMLElement>("[aria-current=true]")?.focus(), []);
  return (
    <div class="moves" ref={list} onKeyDown={stepThrough}>
      {moves.map(({ to, refusal }) => {
        const isHere = to === card.stage && !card.idea;
        const isOpen = !isHere && !refusal;
        return (
          <button
            type="button"
            aria-current={isHere}
            aria-disabled={!isOpen}
            onClick={(click) => isOpen && !isRepeated(click) && moveCard(card, to)}
          >
            <StageDot stage={to} />
            <strong>{label(to)}</strong>
            <span class="muted small">
              {isHere ? "It is here" : <Sentence text={refusal?.message ?? ""} />}
            </span>
          </button>
        );
      })}
    </div>
  );
}

function MoveDialog({ card }: { card: Card }) {
  const { data, problem } = useQuery("moves", card.idea ? null : refTo(card.id));
  const moves: Move[] | undefined = card.idea ? [{ to: "inbox", refusal: null }] : data?.moves;
  return (
    <Modal title={`Move #${card.id}`}>
      {moves ? <Moves card={card} moves={moves} /> : <Pending problem={problem} />}
    </Modal>
  );
}
