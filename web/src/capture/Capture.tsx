import type { Upload } from "../../generated/schema";
import { refTo } from "../api/asks";
import { ask } from "../api/client";
import { showsBacklog } from "../board/lanes";
import { command } from "../state/command";
import { closeDialog, openDialog } from "../state/dialog";
import { notify } from "../state/notices";
import { useQuery, useSettled } from "../state/query";
import { go, inPast } from "../state/route";
import { Field, Radios, Submit } from "../ui/controls";
import { FilePicker } from "../ui/FilePicker";
import { Modal } from "../ui/Modal";
import { Suggested } from "../ui/parts";
import { attach, Attached } from "./attached";
import {
  capturing,
  type Choices,
  choicesOf,
  type Draft,
  draft,
  isScheduled,
  picksAsRequest,
  requestOf,
  revise,
} from "./draft";
import { settingsOf } from "./expected";
import { OverridesPanel } from "./OverridesPanel";
import { Ladder, TypeTiles } from "./pickers";
import { ProjectPills } from "./ProjectPills";
import { describeSchedule, noSchedule } from "./schedule";
import { ScheduleFields } from "./ScheduleFields";
import { sendDraft } from "./sending";
import { SimilarCards } from "./SimilarCards";
import { StagePins } from "./StagePins";

export function openCapture({ isIdea = false } = {}): void {
  if (inPast.value) return;
  capturing.value = isIdea ? "idea" : "card";
  openDialog(<Capture isIdea={isIdea} />);
}

async function file(isIdea: boolean): Promise<boolean> {
  const request = async (picks: Draft, attachments: Upload[]) => {
    // The guesses on show may be for less than has been typed.
    const text = { title: picks.title, body: picks.body };
    const choices = choicesOf(picks, (await ask("suggest", text)).result);
    const fields = isIdea
      ? { ...text, attachments, is_idea: true }
      : requestOf(picks, choices, attachments);
    return command("new-card", fields, { project: choices.project.value });
  };
  const { card, isFinished } = await sendDraft(isIdea ? "idea" : "card", request);
  if (!card) return false;
  if (isIdea) showsBacklog.set(true);
  notify({
    message: `Filed #${card.id} in ${card.project}`,
    action: { label: "Open", run: () => go({ view: "card", id: card.id }) },
  });
  return isFinished;
}

/** The old card gets the text, the files and the picks. */
async function reopen(id: number): Promise<void> {
  const { isFinished } = await sendDraft("card", (picks, attachments) =>
    command("reopen", { ...refTo(id), card: picksAsRequest(picks, attachments) }),
  );
  if (!isFinished) return;
  closeDialog();
  go({ view: "card", id });
}

function Text() {
  const { title, body } = draft.value;
  return (
    <div class="capture-text">
      <input
        aria-label="Title"
        placeholder="What should be done?"
        autofocus
        required
        autocomplete="off"
        value={title}
        onInput={(event) => revise({ title: event.currentTarget.value })}
      />
      <textarea
        aria-label="Description"
        placeholder="Say more in Markdown, or drop a screenshot here"
        rows={3}
        value={body}
        onInput={(event) => revise({ body: event.currentTarget.value })}
      />
      <Attached />
    </div>
  );
}

function When() {
  const { schedule = noSchedule, otherBlockers = "" } = draft.value;
  const summary = [otherBlockers && `After ${otherBlockers}`, describeSchedule(schedule)];
  return (
    <details class="overrides">
      <summary>
        Blockers and schedule{" "}
        {summary.filter(Boolean).map((words) => (
          <span class="chip accent">{words}</span>
        ))}
      </summary>
      <div class="fields">
        <Field
          label="Wait for these cards"
          placeholder="3, 5"
          value={otherBlockers}
          onText={(otherBlockers) => revise({ otherBlockers })}
        />
      </div>
      <ScheduleFields value={schedule} onChange={(schedule) => revise({ schedule })} />
    </details>
  );
}

function Plan({ choices }: { choices: Choices }) {
  const settings = settingsOf(choices.project.value);
  return (
    <>
      <TypeTiles choice={choices.type} />
      <Ladder choice={choices.difficulty} settings={settings} />
      <StagePins choices={choices} settings={settings} />
      <When />
      <OverridesPanel settings={settings} />
    </>
  );
}

function FileCard({ start }: Pick<Choices, "start">) {
  if (isScheduled(draft.value)) return <Submit>File schedule</Submit>;
  const { blockers, otherBlockers } = draft.value;
  const starts = blockers.length > 0 || otherBlockers?.trim() ? "File and queue" : "File and start";
  return (
    <>
      {start.isSuggested && <Suggested />}
      <Radios
        label="Start"
        look="segments"
        options={["now", "later"]}
        value={start.value}
        onPick={(start) => revise({ start })}
      />
      <Submit>{start.value === "now" ? starts : "File card"}</Submit>
    </>
  );
}

function Capture({ isIdea }: { isIdea: boolean }) {
  const title = useSettled(draft.value.title, 200);
  const body = useSettled(draft.value.body, 200);
  const text = title.trim() ? { title, body } : null;
  const choices = choicesOf(draft.value, useQuery("suggest", text).data);
  // Similar cards are looked for within a project, which the first answer may only just have named.
  const scope = { project: choices.project.value };
  const similar = useQuery("suggest", isIdea ? null : text, scope).data;

  const actions = (
    <>
      <FilePicker onFiles={attach} />
      <span class="grow" />
      {isIdea ? <Submit>File idea</Submit> : <FileCard start={choices.start} />}
    </>
  );
  return (
    <Modal
      title={isIdea ? "New idea" : "New card"}
      class="capture"
      actions={actions}
      onSubmit={() => file(isIdea)}
      onFiles={attach}
    >
      <Text />
      {!isIdea && <SimilarCards guesses={similar} onReopen={reopen} />}
      <ProjectPills choice={choices.project} />
      {!isIdea && <Plan choices={choices} />}
    </Modal>
  );
}
