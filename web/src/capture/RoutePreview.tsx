import { ChevronRight } from "lucide-preact";

import type { Preview } from "../../generated/schema";
import type { Answer } from "../state/query";
import { label } from "../text/format";
import { Sentence } from "../text/Sentence";
import { CardLink, Trouble } from "../ui/parts";

function stepsOf({ route, course }: Preview): string[] {
  return [
    course.scouts ? "Scout" : "",
    course.upscaling === "none" ? "" : "Directive",
    course.skips_planner ? "" : "Plan",
    route === "pipeline" ? "Subcards, in waves" : "Work",
    "Checks",
  ].filter(Boolean);
}

function Route({ preview }: { preview: Preview }) {
  const { route, reason, course, warnings } = preview;
  return (
    <>
      <p>
        <strong>{label(route)} route:</strong> {reason}.
      </p>
      <p class="row wrap route-steps">
        {stepsOf(preview).map((step, index) => [
          index > 0 && <ChevronRight size={13} aria-hidden />,
          <span class="chip">{step}</span>,
        ])}
      </p>
      {course.hazard !== "none" && (
        <p class="attention">It is hazardous, so its plan waits for you in every mode.</p>
      )}
      {warnings.map((warning) => (
        <p class="attention">
          <Sentence text={warning} />
        </p>
      ))}
    </>
  );
}

/** What the daemon would make of the goal. */
export function RoutePreview({ answer: { data, problem } }: { answer: Answer<Preview> }) {
  return (
    <div class="callout route-preview" role="status" aria-label="The route that it would take">
      {data?.resumes && (
        <p class="row">
          Resumes <CardLink id={data.resumes} />
        </p>
      )}
      {data && <Route preview={data} />}
      {!data && !problem && <p class="muted">Write a goal, and its route appears here.</p>}
      <Trouble problem={problem} />
    </div>
  );
}
