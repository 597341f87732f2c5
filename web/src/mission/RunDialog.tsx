import { useEffect, useState } from "preact/hooks";

import type { Disc } from "../../generated/schema";
import { Output } from "../review/Output";
import { useQuery } from "../state/query";
import { at, inPast } from "../state/route";
import { dollars, label } from "../text/format";
import { Radios } from "../ui/controls";
import { Modal } from "../ui/Modal";
import { Pending } from "../ui/parts";
import { useNow } from "./clock";

const parts = ["report", "prompt", "transcript", "errors"] as const;
type Part = (typeof parts)[number];

function mostTelling(disc: Disc): Part {
  const order: Part[] = disc.ending ? ["report", "errors", "transcript"] : ["transcript"];
  return order.find((part) => disc[part]) ?? (disc.ending ? "prompt" : "transcript");
}

function whyEmpty({ ending }: Disc, part: Part): string {
  if (part === "errors") return "It has printed no errors.";
  if (ending) return `It ended without a ${part}.`;
  if (inPast.value) return "It was still at work then.";
  return part === "report"
    ? "Its report comes when it ends."
    : "Nothing yet. This follows the run.";
}

function Outcome({ disc: { ending, cost_usd: cost } }: { disc: Disc }) {
  const tone = ending === "reported" ? "good" : ending ? "bad" : "accent";
  return (
    <p class="row wrap">
      <span class={`chip ${tone}`}>{ending ? label(ending) : "At work"}</span>
      {cost !== null && <span class="muted">{dollars(cost)}</span>}
    </p>
  );
}

function Run({ disc }: { disc: Disc }) {
  const [picked, setPart] = useState<Part>();
  const part = picked ?? mostTelling(disc);
  return (
    <>
      <div class="stack">
        <p>
          {label(disc.role)} on {disc.model ?? disc.account} at {disc.effort} effort{" "}
          <span class="muted">({disc.reason})</span>
        </p>
        <Outcome disc={disc} />
      </div>
      {disc.detail && <Output text={disc.detail} />}
      <div class="row">
        <Radios label="Part" look="segments" options={parts} value={part} onPick={setPart} />
      </div>
      {disc[part] ? (
        <Output text={disc[part]} whole={`gridctl disc ${disc.run}`} />
      ) : (
        <p class="muted">{whyEmpty(disc, part)}</p>
      )}
    </>
  );
}

/** What an agent was told, and what it said. A live run is followed to its end. */
export function RunDialog({ run }: { run: number }) {
  const [isLive, setLive] = useState(false);
  const version = useNow(isLive && !inPast.value);
  const { data: disc, problem } = useQuery("disc", { run }, { at: at.value, version });
  useEffect(() => setLive(disc?.ending === null), [disc]);
  return (
    <Modal title={`Run ${run}`} class="wide run-dialog">
      {disc ? <Run disc={disc} /> : <Pending problem={problem} />}
    </Modal>
  );
}
