import dagre from "@dagrejs/dagre";

import type { Card } from "../api/card";

export const nodeSize = { width: 210, height: 76 };

interface Point {
  x: number;
  y: number;
}

export interface Layout {
  width: number;
  height: number;
  /** The top left corner of each card. */
  corners: Map<number, Point>;
  edges: { blocker: number; points: Point[] }[];
}

const start = "start";
const gap = 64;

/** Left to right, with a column for each wave. */
export function layOut(subcards: Card[]): Layout {
  const graph = new dagre.graphlib.Graph().setGraph({
    rankdir: "LR",
    nodesep: 14,
    edgesep: 8,
    ranksep: gap,
  });
  const waves = new Map(subcards.map((card) => [card.id, card.wave ?? 1]));
  // Cards that wait for nothing hang on one unseen node, which holds them in the first column.
  graph.setNode(start, { width: 0, height: 0 });
  for (const card of subcards) graph.setNode(String(card.id), { ...nodeSize });
  for (const card of subcards) {
    const blockers = (card.blocked_by ?? []).filter((id) => waves.has(id));
    if (blockers.length === 0) graph.setEdge(start, String(card.id), { weight: subcards.length });
    for (const id of blockers) {
      graph.setEdge(String(id), String(card.id), {
        minlen: Math.max(1, (card.wave ?? 1) - (waves.get(id) ?? 1)),
      });
    }
  }
  dagre.layout(graph);

  const cornerOf = (id: number) => {
    const { x, y } = graph.node(String(id));
    return { x: x - gap - nodeSize.width / 2, y: y - nodeSize.height / 2 };
  };
  const sideOf = (id: string, across: number) => {
    const { x, y } = cornerOf(Number(id));
    return { x: x + across, y: y + nodeSize.height / 2 };
  };
  const edges = graph
    .edges()
    .filter(({ v }) => v !== start)
    .map((edge) => {
      // Of dagre's points, those in the columns that the edge crosses: they pass between the cards.
      const lanes = graph
        .edge(edge)
        .points.slice(1, -1)
        .filter((_, index) => index % 2 === 1);
      const through = lanes.flatMap(({ x, y }) =>
        [-1, 1].map((side) => ({ x: x - gap + (side * nodeSize.width) / 2, y })),
      );
      return {
        blocker: Number(edge.v),
        points: [sideOf(edge.v, nodeSize.width), ...through, sideOf(edge.w, 0)],
      };
    });
  const { width = 0, height = 0 } = graph.graph();
  return {
    width: width - gap,
    height,
    corners: new Map(subcards.map(({ id }) => [id, cornerOf(id)])),
    edges,
  };
}

export function pathThrough(points: Point[]): string {
  const segment = ({ x, y }: Point, from?: Point) =>
    from ? `C${(from.x + x) / 2},${from.y} ${(from.x + x) / 2},${y} ${x},${y}` : `M${x},${y}`;
  return points.map((point, index) => segment(point, points[index - 1])).join(" ");
}
