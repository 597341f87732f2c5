// What a program has printed, set as it was printed.

import { ChevronRight } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

import type { WaitingView } from "../../generated/schema";
import { Markdown } from "../text/Markdown";
import { withControls } from "../text/wording";

const longestShown = 200_000;

/** `whole` is the command that prints all of it. */
export function Output({ text, whole }: { text: string; whole?: string }) {
  return (
    <>
      {text.length > longestShown && (
        <p class="muted small">
          This is its end. {whole && [<code>{whole}</code>, " prints all of it."]}
        </p>
      )}
      <pre class="output" tabIndex={0}>
        {text.slice(-longestShown).trimEnd()}
      </pre>
    </>
  );
}

/** The daemon's words, without the output that they end in. */
export function wordsBefore(output: string | null, text: string): string {
  return output ? text.slice(0, -output.length).trimEnd() : text;
}

export function WaitingMessage({ waiting }: { waiting: WaitingView }) {
  const { subject, message = "", output } = waiting;
  const words = wordsBefore(output, message);
  const isAnAgents = subject === "question" || subject === "task";
  return (
    <>
      <Markdown text={isAnAgents ? words : withControls(words)} />
      {output && <Output text={output} />}
    </>
  );
}

interface FoldProps {
  head: ComponentChildren;
  startsOpen?: boolean;
  /** Drawn only while it is open. */
  children: ComponentChildren;
}

export function Fold({ head, startsOpen = false, children }: FoldProps) {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <details class="fold" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <ChevronRight size={14} aria-hidden />
        {head}
      </summary>
      {isOpen && <div class="fold-body">{children}</div>}
    </details>
  );
}
