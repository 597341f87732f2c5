import { catalog } from "../state/live";
import { Radios } from "../ui/controls";
import { Suggested } from "../ui/parts";
import { type Choice, revise } from "./draft";

export function ProjectPills({ choice }: { choice: Choice<string | undefined> }) {
  return (
    <div class="row wrap">
      <h3>Project</h3>
      <Radios
        label="Project"
        look="pills"
        options={catalog.value.projects.map(({ name }) => name)}
        draw={String}
        value={choice.value}
        onPick={(project) => revise({ project })}
      />
      {choice.isSuggested && <Suggested />}
    </div>
  );
}
