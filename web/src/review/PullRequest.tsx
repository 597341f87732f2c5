import type { ChecksState, PullRequest as Request, Thread } from "../../generated/schema";
import { label } from "../text/format";
import { OutsideLink } from "../text/Markdown";
import { Section } from "../ui/parts";
import { Conversation } from "./Conversation";
import { Fold, Output } from "./Output";
import { PlaceLink } from "./Place";

const checkStates: Record<ChecksState, { words: string; tone: string }> = {
  none: { words: "No checks", tone: "" },
  pending: { words: "Checks are running", tone: "attention" },
  passed: { words: "Checks pass", tone: "good" },
  failed: { words: "Checks fail", tone: "bad" },
};

function Standing({ request }: { request: Request }) {
  const { words, tone } = checkStates[request.checks];
  const isDraft = request.is_draft && request.state === "open";
  return (
    <li class="row wrap">
      <span class="chip accent">{isDraft ? "Draft" : label(request.state)}</span>
      <span class={`chip ${tone}`}>{words}</span>
      {request.has_conflicts && <span class="chip bad">Conflicts with {request.target}</span>}
      {request.approved_by.map((name) => (
        <span class="chip good">{name} approves</span>
      ))}
      {request.changes_requested_by.map((name) => (
        <span class="chip attention">{name} asks for changes</span>
      ))}
      {request.merged_by && <span class="chip">Merged by {request.merged_by}</span>}
    </li>
  );
}

function FailedChecks({ request }: { request: Request }) {
  if (request.failed_checks.length === 0) return null;
  return (
    <li>
      <ul class="listing" aria-label="Failed checks">
        {request.failed_checks.map((name) => (
          <li>
            <code>{name}</code> <span class="bad">fails</span>
            {request.failing_on_base.includes(name) && ", and does on the base too"}
          </li>
        ))}
      </ul>
    </li>
  );
}

function ThreadRow({ thread }: { thread: Thread }) {
  const { kind, name, is_settled: isSettled } = thread;
  const state = (
    <span class={isSettled ? "chip" : "chip attention"}>
      {isSettled ? "Dealt with" : "Not dealt with yet"}
    </span>
  );
  if (kind === "check")
    return (
      <li>
        <Fold head={[<code>{name}</code>, " failed", state]} startsOpen={!isSettled}>
          <Output text={thread.text} />
        </Fold>
      </li>
    );
  return (
    <li class="stack">
      <p class="row wrap">
        {kind === "conflict" ? `It conflicted with ${name}` : <PlaceLink place={thread} />}
        {state}
      </p>
      {kind === "remark" && <Conversation thread={thread} />}
    </li>
  );
}

/** As the forge last showed it. */
export function PullRequest({ request, threads }: { request: Request; threads: Thread[] }) {
  const link = <OutsideLink href={request.url}>#{request.number} on the forge</OutsideLink>;
  return (
    <Section title="Pull request" aside={link}>
      <ul class="boxed">
        <Standing request={request} />
        <FailedChecks request={request} />
        {threads.map((thread) => (
          <ThreadRow thread={thread} />
        ))}
        {request.passed_over.length > 0 && (
          <li class="muted">
            Comments by {request.passed_over.join(", ")} are only on the forge: Grid reads those of
            people with write access.
          </li>
        )}
      </ul>
    </Section>
  );
}
