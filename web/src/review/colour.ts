// How a hunk's lines are paired and coloured.

import { type Change as Part, diffWordsWithSpace } from "diff";

import { highlight, type Piece } from "../text/highlight";
import type { Hunk, Line } from "./diff";

/** Of a longer line, only so many characters are drawn at first. */
export const longestLine = 400;

const shownOf = (line: Line) => line.text.slice(0, longestLine);

export type Pair = [before: Line | undefined, after: Line | undefined];

/** Side by side: each run of removed lines stands beside the added ones that follow it. */
export function pairsOf(lines: Line[]): Pair[] {
  const pairs: Pair[] = [];
  let unmatched: Pair[] = [];
  for (const line of lines) {
    const partner = line.kind === "insert" ? unmatched.shift() : undefined;
    if (partner) {
      partner[1] = line;
      continue;
    }
    const pair: Pair = [
      line.kind === "insert" ? undefined : line,
      line.kind === "delete" ? undefined : line,
    ];
    pairs.push(pair);
    if (line.kind === "delete") unmatched.push(pair);
    else unmatched = [];
  }
  return pairs;
}

/** Cuts the pieces where the parts begin and end, and marks those in a changed part. */
function marked(pieces: Piece[], parts: Part[]): Piece[] {
  const rest = pieces.map((piece) => ({ ...piece }));
  return parts.flatMap((part) => {
    const cut: Piece[] = [];
    for (let wanted = part.value.length; wanted > 0 && rest[0];) {
      const text = rest[0].text.slice(0, wanted);
      cut.push({ text, class: rest[0].class + (part.added || part.removed ? " changed" : "") });
      rest[0].text = rest[0].text.slice(wanted);
      if (!rest[0].text) rest.shift();
      wanted -= text.length;
    }
    return cut;
  });
}

function markWords(before: Line, after: Line, pieces: Map<Line, Piece[]>): void {
  const [old, fresh] = [shownOf(before), shownOf(after)];
  const parts = diffWordsWithSpace(old, fresh, { maxEditLength: 30 }) ?? [];
  const shared = parts
    .filter((part) => !part.added && !part.removed)
    .map((part) => part.value.trim());
  // Where little is shared, the line was replaced rather than edited.
  if (shared.join("").length * 3 < Math.max(old.trim().length, fresh.trim().length, 1)) return;
  const without = (kind: "added" | "removed") => parts.filter((part) => !part[kind]);
  pieces.set(before, marked(pieces.get(before) ?? [], without("added")));
  pieces.set(after, marked(pieces.get(after) ?? [], without("removed")));
}

/** Each side is highlighted whole, so that strings and comments may span lines. */
export function colour({ lines }: Hunk, path: string): Map<Line, Piece[]> {
  const language = path.split(/[./]/).at(-1) ?? "";
  const pieces = new Map<Line, Piece[]>();
  for (const otherSide of ["insert", "delete"]) {
    const side = lines.filter((line) => line.kind !== otherSide);
    const coloured = highlight(side.map(shownOf).join("\n"), language);
    side.forEach((line, index) => pieces.set(line, coloured[index] ?? []));
  }
  for (const [before, after] of pairsOf(lines)) {
    if (before && after && before !== after) markWords(before, after, pieces);
  }
  return pieces;
}
