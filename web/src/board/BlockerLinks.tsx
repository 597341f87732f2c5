import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";

import { cards } from "../state/shown";
import { dragged } from "./dragging";

/** The card under the pointer, or with the focus. */
export const pointedAt = signal<number | null>(null);

function boxOf(id: number): DOMRect | undefined {
  return document.querySelector(`.tile[data-card="${id}"]`)?.getBoundingClientRect();
}

/** From the blocker's side to that of the card it holds up. In one column it bows out. */
function curve(from: DOMRect, to: DOMRect): string {
  const leavesRight = from.left < to.right;
  const entersRight = to.left < from.right;
  const [x1, y1] = [leavesRight ? from.right : from.left, from.top + from.height / 2];
  const [x2, y2] = [entersRight ? to.right : to.left, to.top + to.height / 2];
  const bow = Math.max(32, Math.abs(x2 - x1) / 2);
  return `M${x1},${y1} C${x1 + (leavesRight ? bow : -bow)},${y1} ${x2 + (entersRight ? bow : -bow)},${y2} ${x2},${y2}`;
}

function linksOf(id: number): [blocker: number, blocked: number][] {
  return [...cards.value.values()].flatMap((card) =>
    (card.blocked_by ?? [])
      .filter((blocker) => blocker === id || card.id === id)
      .map((blocker): [number, number] => [blocker, card.id]),
  );
}

function Link({ blocker, blocked }: { blocker: number; blocked: number }) {
  const [from, to] = [boxOf(blocker), boxOf(blocked)];
  if (!from || !to) return null;
  return (
    <>
      {[from, to].map(({ x, y, width, height }) => (
        <rect x={x} y={y} width={width} height={height} rx="8" />
      ))}
      <path d={curve(from, to)} marker-end="url(#blocks)" />
    </>
  );
}

export function BlockerLinks() {
  useEffect(() => {
    const forget = () => (pointedAt.value = null);
    addEventListener("scroll", forget, true);
    return () => removeEventListener("scroll", forget, true);
  }, []);
  if (pointedAt.value === null || dragged.value) return null;
  return (
    <svg class="blocker-links" aria-hidden>
      <marker
        id="blocks"
        viewBox="0 0 8 8"
        refX="8"
        refY="4"
        markerWidth="5"
        markerHeight="5"
        orient="auto"
      >
        <polygon points="0,0 8,4 0,8" />
      </marker>
      {linksOf(pointedAt.value).map(([blocker, blocked]) => (
        <Link blocker={blocker} blocked={blocked} />
      ))}
    </svg>
  );
}
