import { useContext, useMemo, useState } from "preact/hooks";

import { inPast } from "../state/route";
import { count } from "../text/format";
import type { Piece } from "../text/highlight";
import { Pieces } from "../text/Markdown";
import { colour, longestLine, pairsOf } from "./colour";
import type { FileDiff, Hunk, Line } from "./diff";
import { beginComment } from "./draft";
import { Remarks, Reviewed } from "./Remarks";

export type Layout = "unified" | "split";

const signs = { insert: "+", delete: "−", normal: "" };

interface GutterProps {
  file: FileDiff;
  line: Line;
  numbers: (number | undefined)[];
}

function Gutter({ file, line, numbers }: GutterProps) {
  const review = useContext(Reviewed);
  const cells = numbers.map((number) => <span data-number={number} />);
  if (!review) return <span class="gutter">{cells}</span>;
  const isRemoved = line.kind === "delete";
  return (
    <button
      type="button"
      class="gutter"
      data-line={line.after}
      data-removed={isRemoved ? line.before : undefined}
      aria-label={`Comment on ${file.path}:${isRemoved ? `${line.before} (removed)` : line.after}`}
      tabIndex={line === file.hunks[0]?.lines[0] ? 0 : -1}
      onClick={() => inPast.value || beginComment(review.card.id, file, line)}
    >
      {cells}
    </button>
  );
}

function LongLine({ text, pieces }: { text: string; pieces: Piece[] }) {
  const [isWhole, setWhole] = useState(false);
  return (
    <>
      {isWhole ? (
        <span class="whole-line" tabIndex={0}>
          {text}
        </span>
      ) : (
        [<Pieces pieces={pieces} />, "… "]
      )}
      <button type="button" class="chip" onClick={() => setWhole(!isWhole)}>
        {isWhole ? "Show less" : `Show all ${count(text.length, "character")}`}
      </button>
    </>
  );
}

function LineView({ pieces, ...place }: GutterProps & { pieces: Piece[] }) {
  const { kind, text, ending } = place.line;
  return (
    <div class={`line ${kind}`}>
      <Gutter {...place} />
      <span class="sign">{signs[kind]}</span>
      <code>
        {text.length > longestLine ? (
          <LongLine key={text} text={text} pieces={pieces} />
        ) : (
          <Pieces pieces={pieces} />
        )}
        {ending && <span class="chip ending">{ending}</span>}
      </code>
    </div>
  );
}

export function HunkView({ file, hunk, layout }: { file: FileDiff; hunk: Hunk; layout: Layout }) {
  const review = useContext(Reviewed);
  const pieces = useMemo(() => colour(hunk, file.path), [hunk, file.path]);
  const draw = (line: Line | undefined, numbers: (number | undefined)[]) =>
    line ? (
      <LineView file={file} line={line} numbers={numbers} pieces={pieces.get(line) ?? []} />
    ) : (
      <div class="line absent" />
    );
  const remarks = (line?: Line) =>
    line &&
    review && (
      <Remarks
        key={`${line.before} ${line.after} ${line.text}`}
        review={review}
        path={file.path}
        line={line}
      />
    );
  return (
    <div class="hunk">
      {hunk.header && <p class="hunk-head clipped">{hunk.header}</p>}
      {layout === "unified"
        ? hunk.lines.map((line) => [draw(line, [line.before, line.after]), remarks(line)])
        : pairsOf(hunk.lines).map(([before, after]) => [
            <div class="pair">
              {draw(before, [before?.before])}
              {draw(after, [after?.after])}
            </div>,
            before !== after && remarks(before),
            remarks(after),
          ])}
    </div>
  );
}
