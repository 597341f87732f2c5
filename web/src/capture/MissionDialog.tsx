import { RouteChoice } from "../../generated/schema";
import type { Fields } from "../api/asks";
import { command } from "../state/command";
import { openDialog } from "../state/dialog";
import { useQuery, useSettled } from "../state/query";
import { go, inPast } from "../state/route";
import { DollarField, Field, Radios, Submit } from "../ui/controls";
import { FilePicker } from "../ui/FilePicker";
import { Modal } from "../ui/Modal";
import { Section } from "../ui/parts";
import { attach, Attached } from "./attached";
import { capturing, choicesOf, type Draft, draft, revise } from "./draft";
import { type MaybeSettings, settingsOf } from "./expected";
import { ModeTiles } from "./ModeTiles";
import { deliveries, OverridesPanel } from "./OverridesPanel";
import { ProjectPills } from "./ProjectPills";
import { RoutePreview } from "./RoutePreview";
import { sendDraft } from "./sending";

export function openMission(): void {
  if (inPast.value) return;
  capturing.value = "mission";
  openDialog(<MissionDialog />);
}

function runOf({ body, route, mode, budget, attempts, overrides }: Draft): Fields<"run"> {
  return {
    goal: body,
    flags: { route, mode, budget: budget ? Number(budget) : undefined },
    changes: { ...overrides, attempts: attempts ? Number(attempts) : undefined },
  };
}

async function start(project: string | undefined): Promise<boolean> {
  const { card, isFinished } = await sendDraft("mission", (picks, attachments) =>
    command("run", { ...runOf(picks), attachments }, { project }),
  );
  if (card && isFinished) go({ view: "card", id: card.id });
  return isFinished;
}

function Goal() {
  return (
    <div class="capture-text">
      <textarea
        aria-label="Goal"
        placeholder="What should be true when it is done?"
        rows={3}
        autofocus
        required
        value={draft.value.body}
        onInput={(event) => revise({ body: event.currentTarget.value })}
      />
      <Attached />
    </div>
  );
}

function Limits({ settings }: { settings: MaybeSettings }) {
  const { budget = "", attempts = "" } = draft.value;
  return (
    <div class="fields">
      <DollarField
        label="Budget, in dollars"
        placeholder={String(settings?.budget_limit || "None of its own")}
        value={budget}
        onText={(budget) => revise({ budget })}
      />
      <Field
        label="Competing attempts"
        type="number"
        min={1}
        placeholder="1"
        value={attempts}
        onText={(attempts) => revise({ attempts })}
      />
    </div>
  );
}

function Delivery({ settings }: { settings: MaybeSettings }) {
  if (!settings) return null;
  const delivery = deliveries[draft.value.overrides.delivery ?? settings.delivery];
  return (
    <p class="muted small">
      It starts from <code>{settings.base_ref}</code>. Its delivery: {delivery.toLowerCase()}.
    </p>
  );
}

function MissionDialog() {
  const picks = draft.value;
  const goal = useSettled(picks.body, 200);
  const hasGoal = goal.trim() !== "";
  const guesses = useQuery("suggest", hasGoal ? { title: goal } : null);
  const { project } = choicesOf(picks, guesses.data);
  const run = runOf({ ...picks, body: goal });
  const preview = useQuery("preview", hasGoal ? { run } : null, { project: project.value });
  // Nothing starts before the route of this very goal is on show.
  const isShown = !!preview.data && !preview.isStale && !guesses.isStale && goal === picks.body;
  const settings = settingsOf(project.value);

  const routes = (
    <Radios
      label="Route"
      look="segments"
      options={RouteChoice}
      value={picks.route ?? preview.data?.policy.route ?? "auto"}
      onPick={(route) => revise({ route })}
    />
  );
  const actions = (
    <>
      <FilePicker onFiles={attach} />
      <span class="grow" />
      <Submit disabled={!isShown}>{preview.data?.resumes ? "Resume it" : "Start mission"}</Submit>
    </>
  );
  return (
    <Modal
      title="New mission"
      class="capture"
      actions={actions}
      onSubmit={() => isShown && start(project.value)}
      onFiles={attach}
    >
      <Goal />
      <ProjectPills choice={project} />
      <Section title="Route" aside={routes}>
        <RoutePreview answer={preview} />
      </Section>
      <Section title="Mode">
        <ModeTiles
          value={picks.mode ?? preview.data?.policy.mode}
          onPick={(mode) => revise({ mode })}
        />
      </Section>
      <Limits settings={settings} />
      <OverridesPanel settings={settings} />
      <Delivery settings={settings} />
    </Modal>
  );
}
