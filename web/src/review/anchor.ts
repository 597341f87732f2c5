// How a line is known again in the diff of a later commit.

import type { Thread } from "../../generated/schema";
import { type FileDiff, type Line, linesOf } from "./diff";

export interface Anchor {
  number: number;
  /** Then the number is the base's. */
  isRemoved: boolean;
  quote: string;
  /** The quotes of the lines above and below, where they are known. */
  neighbours?: (string | null)[];
}

const longestQuote = 200;

/** What an agent is shown of a line. */
export function quoteOf({ text }: Line): string {
  const characters = [...text.trim().slice(0, 2 * longestQuote + 1)];
  const quote = characters.slice(0, longestQuote).join("");
  return characters.length > longestQuote ? `${quote}…` : quote;
}

const isRemoved = (line: Line) => line.kind === "delete";
const numberOf = (line: Line) => line.after ?? line.before ?? 0;

export function isAt(anchor: Anchor, line: Line): boolean {
  return (
    anchor.number === numberOf(line) &&
    anchor.isRemoved === isRemoved(line) &&
    anchor.quote === quoteOf(line)
  );
}

/** The base's lines, or else the work's. */
function sideOf(file: FileDiff, isOfBase: boolean): Line[] {
  return linesOf(file).filter(({ kind }) => kind !== (isOfBase ? "insert" : "delete"));
}

function neighboursIn(side: Line[], index: number): (string | null)[] {
  return [side[index - 1], side[index + 1]].map((line) => (line ? quoteOf(line) : null));
}

export function anchorAt(file: FileDiff, line: Line): Anchor {
  const side = sideOf(file, isRemoved(line));
  return {
    number: numberOf(line),
    isRemoved: isRemoved(line),
    quote: quoteOf(line),
    neighbours: neighboursIn(side, side.indexOf(line)),
  };
}

export function anchorOf(thread: Thread): Anchor {
  const { line, is_on_removed_line: isRemoved, quote } = thread;
  return { number: line ?? 0, isRemoved, quote: quote ?? "" };
}

/** Nothing if the line is gone, or cannot be told from its like. */
export function locate(file: FileDiff, anchor: Anchor): Line | undefined {
  const side = sideOf(file, anchor.isRemoved);
  const candidates = side.flatMap((line, index) => {
    if (isRemoved(line) !== anchor.isRemoved || quoteOf(line) !== anchor.quote) return [];
    const same = neighboursIn(side, index).filter((text, at) => text === anchor.neighbours?.[at]);
    return { line, likeness: same.length, distance: Math.abs(numberOf(line) - anchor.number) };
  });
  const [best] = candidates.sort((a, b) => b.likeness - a.likeness || a.distance - b.distance);
  if (!best) return undefined;
  const isUnique = candidates.length === 1 && /[\p{L}\d]/u.test(anchor.quote);
  return isUnique || best.likeness > 0 || best.distance === 0 ? best.line : undefined;
}
