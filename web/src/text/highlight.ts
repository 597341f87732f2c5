import type { RootContent } from "hast";
import { common, createLowlight } from "lowlight";

export interface Piece {
  text: string;
  class: string;
}

const longestHighlighted = 200_000;
let highlighter: ReturnType<typeof createLowlight> | undefined;

function piecesOf(nodes: RootContent[], inherited: string): Piece[] {
  return nodes.flatMap((node) => {
    if (node.type === "text") return [{ text: node.value, class: inherited }];
    if (node.type !== "element") return [];
    return piecesOf(node.children, (node.properties.className as string[]).join(" "));
  });
}

/** The code's lines in coloured pieces. `language` may be a file's extension, or unknown. */
export function highlight(code: string, language: string): Piece[][] {
  highlighter ??= createLowlight(common);
  const isKnown = code.length <= longestHighlighted && highlighter.registered(language);
  const pieces = isKnown
    ? piecesOf(highlighter.highlight(language, code).children, "")
    : [{ text: code, class: "" }];

  const lines: Piece[][] = [[]];
  for (const piece of pieces) {
    piece.text.split("\n").forEach((text, index) => {
      if (index > 0) lines.push([]);
      if (text) lines.at(-1)?.push({ text, class: piece.class });
    });
  }
  return lines;
}
