import { SquareTerminal } from "lucide-preact";

import type { CommandView } from "../../generated/schema";
import { useQuery } from "../state/query";
import { Pending } from "../ui/parts";
import { Fold, Output } from "./Output";

function Printed({ command: { seq, command } }: { command: CommandView }) {
  const { data, problem } = useQuery("output", { seq });
  if (!data) return <Pending problem={problem} />;
  const text = `$ ${command}\n${data.text || "(It printed nothing.)"}`;
  return <Output text={text} whole={`gridctl log --output ${seq}`} />;
}

function CommandRow({ command }: { command: CommandView }) {
  const head = (
    <span>
      {command.purpose} <span class={command.has_failed ? "bad" : "muted"}>{command.outcome}</span>
    </span>
  );
  return (
    <li>
      <Fold head={head}>
        <Printed command={command} />
      </Fold>
    </li>
  );
}

/** A row of the evidence's list. */
export function Commands({ commands }: { commands: CommandView[] }) {
  if (commands.length === 0) return null;
  const title = "What Grid ran, with its output";
  const head = (
    <>
      <SquareTerminal class="muted" size={15} aria-hidden />
      <strong>{title}</strong>
      <span class="muted">{commands.length}</span>
    </>
  );
  return (
    <li>
      <Fold head={head}>
        <ul class="tests" aria-label={title}>
          {commands.map((command) => (
            <CommandRow key={command.seq} command={command} />
          ))}
        </ul>
      </Fold>
    </li>
  );
}
