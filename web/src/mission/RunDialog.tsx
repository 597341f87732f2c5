import { useState } from "preact/hooks";

import { useQuery } from "../state/query";
import { at } from "../state/route";
import { label } from "../text/format";
import { Radios } from "../ui/controls";
import { Modal } from "../ui/Modal";
import { Pending } from "../ui/parts";

const parts = ["report", "prompt", "transcript", "errors"] as const;
const longestShown = 200_000;

/** What an agent was told, and what it said. */
export function RunDialog({ run }: { run: number }) {
  const { data: disc, problem } = useQuery("disc", { run }, { at: at.value });
  const [part, setPart] = useState<(typeof parts)[number]>("report");
  if (!disc)
    return (
      <Modal title={`Run ${run}`} class="wide">
        <Pending problem={problem} />
      </Modal>
    );
  return (
    <Modal title={`Run ${run}`} class="wide">
      <div class="row wrap">
        <span class="grow">
          {label(disc.role)} on {disc.model ?? disc.account} at {disc.effort} effort{" "}
          <span class="muted">({disc.reason})</span>
        </span>
        <Radios label="Part" look="segments" options={parts} value={part} onPick={setPart} />
      </div>
      {disc[part].length > longestShown && (
        <p class="muted">
          This is its end. <code>gridctl disc {run}</code> prints all of it.
        </p>
      )}
      <pre tabIndex={0}>{disc[part].slice(-longestShown) || "Nothing."}</pre>
    </Modal>
  );
}
