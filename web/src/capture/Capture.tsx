import { signal } from "@preact/signals";
import { X } from "lucide-preact";
import { useState } from "preact/hooks";

import { refTo } from "../api/asks";
import { uploadOf } from "../api/files";
import { showsBacklog } from "../board/lanes";
import { command } from "../state/command";
import { closeDialog, openDialog } from "../state/dialog";
import { catalog } from "../state/live";
import { complain, notify } from "../state/notices";
import { useQuery, useSettled } from "../state/query";
import { go, inPast } from "../state/route";
import { IconButton, Radios, Submit } from "../ui/controls";
import { FilePicker } from "../ui/FilePicker";
import { Modal } from "../ui/Modal";
import { Suggested } from "../ui/parts";
import { Thumbnail } from "../ui/Thumbnail";
import { type Choices, choicesOf, draft, editOf, lastProject, requestOf, revise } from "./draft";
import { OverridesPanel } from "./OverridesPanel";
import { Ladder, TypeTiles } from "./pickers";
import { SimilarCards } from "./SimilarCards";
import { StagePins } from "./StagePins";

/** Files are too large for the draft, so they last until the page is reloaded. */
const attached = signal<File[]>([]);

function attach(files: File[]): void {
  const names = new Set(attached.value.map(({ name }) => name));
  // Every pasted screenshot is called image.png.
  const renamed = (file: File) =>
    new File([file], `${Date.now()}-${file.name}`, { type: file.type });
  attached.value = [
    ...attached.value,
    ...files.map((file) => (names.has(file.name) ? renamed(file) : file)),
  ];
}

export function openCapture({ isIdea = false } = {}): void {
  if (!inPast.value) openDialog(<Capture isIdea={isIdea} />);
}

function finish(): void {
  draft.clear();
  attached.value = [];
  closeDialog();
}

async function file(choices: Choices, isIdea: boolean): Promise<void> {
  const uploads = await Promise.all(attached.value.map(uploadOf));
  const request = requestOf(draft.value, choices, uploads, isIdea);
  const card = await command("new-card", request, { project: choices.project.value });
  if (!card) return;
  lastProject.set(card.project);
  if (isIdea) showsBacklog.set(true);
  finish();
  notify({
    message: `Filed #${card.id}`,
    action: { label: "Open", run: () => go({ view: "card", id: card.id }) },
  });
}

/** The old card gets the files and picks, and what was written is the reason for its return. */
async function reopen(id: number): Promise<void> {
  const picks = draft.value;
  const attachments = await Promise.all(attached.value.map(uploadOf));
  const ref = refTo(id);
  const why = `${picks.title}\n\n${picks.body}`.trim();
  const card = await command("move", { ...ref, to: "inbox", why });
  if (!card || !(await command("edit-card", { ...editOf(picks, card), attachments }))) return;
  if (picks.start === "now") await command("start", ref);
  finish();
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
      <div class="row wrap">
        {attached.value.map((one) => (
          <span key={one} class="attached">
            <Thumbnail file={one} name={one.name} />
            {one.name}
            <IconButton
              icon={X}
              label={`Remove ${one.name}`}
              onClick={() => (attached.value = attached.value.filter((other) => other !== one))}
            />
          </span>
        ))}
      </div>
    </div>
  );
}

function Plan({ choices }: { choices: Choices }) {
  const settings = catalog.value.projects.find(
    ({ name }) => name === choices.project.value,
  )?.settings;
  return (
    <>
      <TypeTiles choice={choices.type} />
      <Ladder choice={choices.difficulty} settings={settings} />
      <StagePins choices={choices} settings={settings} />
      <OverridesPanel settings={settings} />
    </>
  );
}

function Capture({ isIdea }: { isIdea: boolean }) {
  const [isFiling, setFiling] = useState(false);
  const title = useSettled(draft.value.title, 200);
  const body = useSettled(draft.value.body, 200);
  const text = title.trim() ? { title, body } : null;
  const guesses = useQuery("suggest", text).data;
  const choices = choicesOf(draft.value, guesses);
  const { project, start } = choices;
  // Similar cards are looked for within a project, which the first answer may only just have named.
  const similar = useQuery("suggest", isIdea ? null : text, { project: project.value }).data;

  const submit = async () => {
    if (isFiling) return;
    setFiling(true);
    await file(choices, isIdea).catch(complain);
    setFiling(false);
  };
  const actions = (
    <>
      <FilePicker onFiles={attach} />
      <span class="grow" />
      {!isIdea && start.isSuggested && <Suggested />}
      {!isIdea && (
        <Radios
          label="Start"
          look="segments"
          options={["now", "later"]}
          value={start.value}
          onPick={(start) => revise({ start })}
        />
      )}
      <Submit aria-busy={isFiling}>
        {isIdea ? "File idea" : start.value === "now" ? "File and start" : "File card"}
      </Submit>
    </>
  );
  return (
    <Modal
      title={isIdea ? "New idea" : "New card"}
      class="capture"
      actions={actions}
      onSubmit={submit}
      onFiles={attach}
    >
      <Text />
      {!isIdea && <SimilarCards guesses={similar} onReopen={(id) => reopen(id).catch(complain)} />}
      <div class="row wrap">
        <h3>Project</h3>
        <Radios
          label="Project"
          look="pills"
          options={catalog.value.projects.map(({ name }) => name)}
          draw={String}
          value={project.value}
          onPick={(project) => revise({ project })}
        />
        {project.isSuggested && <Suggested />}
      </div>
      {!isIdea && <Plan choices={choices} />}
    </Modal>
  );
}
