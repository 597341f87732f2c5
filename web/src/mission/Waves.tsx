import { useMemo } from "preact/hooks";

import { type Card, ownCheckpoint } from "../api/card";
import { cardLink } from "../state/route";
import { costOf } from "../text/format";
import { layOut, nodeSize, pathThrough } from "./layout";
import { StateMark, stateOf } from "./state";

function Node({ card, left, top }: { card: Card; left: number; top: number }) {
  const waiting = ownCheckpoint(card);
  const state = waiting ? "waiting" : card.running ? "running" : card.stage;
  return (
    <a
      class="wave-node"
      href={cardLink(card.id)}
      data-state={state}
      style={{ left, top, ...nodeSize }}
    >
      <span class="clamped">{card.title}</span>
      <span class="row muted small">
        <StateMark card={card} />
        <span class="grow">
          #{card.id} · {stateOf(card)}
        </span>
        {costOf(card)}
      </span>
    </a>
  );
}

export function Waves({ subcards }: { subcards: Card[] }) {
  const shape = JSON.stringify(subcards.map(({ id, wave, blocked_by }) => [id, wave, blocked_by]));
  const { width, height, corners, edges } = useMemo(() => layOut(subcards), [shape]);
  const columns = [...new Set([...corners.values()].map(({ x }) => x))].sort((a, b) => a - b);
  const done = new Set(
    subcards.filter(({ resolution }) => resolution === "done").map(({ id }) => id),
  );
  return (
    <div class="waves">
      <div style={{ width, height }}>
        {columns.map((left, index) => (
          <span class="wave-name" style={{ left }}>
            Wave {index + 1}
          </span>
        ))}
        <svg class="edges" width={width} height={height} aria-hidden>
          {edges.map(({ blocker, points }) => (
            <path d={pathThrough(points)} data-cleared={done.has(blocker)} />
          ))}
        </svg>
        {subcards.map((card) => {
          const { x = 0, y = 0 } = corners.get(card.id) ?? {};
          return <Node key={card.id} card={card} left={x} top={y} />;
        })}
      </div>
    </div>
  );
}
