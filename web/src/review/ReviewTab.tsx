import { FileDiff as FileIcon } from "lucide-preact";
import { useMemo } from "preact/hooks";

import { refTo } from "../api/asks";
import { type Card, ownCheckpoint } from "../api/card";
import { Answers } from "../card/Answers";
import { Refused } from "../card/Refused";
import { kept } from "../state/kept";
import { useQuery } from "../state/query";
import { at, inPast } from "../state/route";
import { count, shortCommit } from "../text/format";
import { Radios } from "../ui/controls";
import { Empty, Pending, Section } from "../ui/parts";
import { type FileDiff, parseDiff } from "./diff";
import { choicesOf, commentsOf } from "./draft";
import { Drift } from "./Drift";
import { Evidence } from "./Evidence";
import { FileList, Stat } from "./FileList";
import { FileView } from "./FileView";
import { Findings } from "./Findings";
import type { Layout } from "./HunkView";

const layout = kept<Layout>("diff-layout", "unified");

/** Files start folded once this many lines are on the page. */
const linesUnfolded = 2500;

function Changes({ card, files }: { card: Card; files: FileDiff[] }) {
  if (files.length === 0) return <Empty icon={FileIcon} title="No file has changed" />;
  const sum = (key: "added" | "removed") => files.reduce((total, file) => total + file[key], 0);
  let lines = 0;
  const fitsOnPage = ({ added, removed }: FileDiff) => {
    const fits = lines + added + removed <= linesUnfolded;
    if (fits) lines += added + removed;
    return fits;
  };
  const aside = (
    <>
      <span class="muted small">{count(files.length, "file")}</span>
      <Stat added={sum("added")} removed={sum("removed")} />
      <span class="grow" />
      <Radios
        label="Layout"
        look="segments"
        options={["unified", "split"]}
        value={layout.value}
        onPick={layout.set}
      />
    </>
  );
  return (
    <Section title="Changes" aside={aside}>
      {files.map((file) => (
        <FileView
          key={file.path}
          card={card}
          file={file}
          layout={layout.value}
          startsOpen={fitsOnPage(file)}
        />
      ))}
    </Section>
  );
}

function Verdict({ card }: { card: Card }) {
  const waiting = ownCheckpoint(card);
  if (!waiting || inPast.value) return null;
  const comments = commentsOf(card.id).length;
  const fixes = choicesOf(card).filter(({ choice }) => choice === "fix").length;
  const summary = [
    waiting.commit && `Commit ${shortCommit(waiting.commit)}`,
    comments > 0 && count(comments, "comment"),
    fixes > 0 && `${count(fixes, "finding")} to fix`,
  ];
  return (
    <div class="sheet-foot" role="group" aria-label="Your decision">
      <span class="muted grow">{summary.filter(Boolean).join(" · ")}</span>
      <Answers card={card} waiting={waiting} />
    </div>
  );
}

export function ReviewTab({ card }: { card: Card }) {
  const { data, problem } = useQuery("diff", refTo(card.id), { at: at.value, version: card });
  const files = useMemo(() => parseDiff(data?.text ?? ""), [data?.text]);
  return (
    <>
      <div class="review-tab">
        {files.length > 0 && <FileList card={card.id} files={files} />}
        <div class="review-main">
          <Evidence card={card} />
          <Refused card={card} />
          <Drift lines={card.drift ?? []} />
          <Findings card={card} />
          {data ? <Changes card={card} files={files} /> : <Pending problem={problem} />}
        </div>
      </div>
      {data && <Verdict card={card} />}
    </>
  );
}
