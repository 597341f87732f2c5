import { Pencil } from "lucide-preact";

import { refTo } from "../api/asks";
import type { Card } from "../api/card";
import { command } from "../state/command";
import { type Kept, kept } from "../state/kept";
import { inPast } from "../state/route";
import { Markdown } from "../text/Markdown";
import { Button, Submit, submitOnModEnter } from "../ui/controls";

interface Text {
  title: string;
  body: string;
}

interface Edit extends Text {
  /** As it was when the editing began. */
  original: Text;
}

function Editor({ card, edit, draft }: { card: Card; edit: Edit; draft: Kept<Edit | null> }) {
  const changed = (key: keyof Text) => (edit[key] === edit.original[key] ? undefined : edit[key]);
  const isOvertaken = changed("body") !== undefined && (card.body ?? "") !== edit.original.body;
  const save = async (event: Event) => {
    event.preventDefault();
    const fields = { title: changed("title"), body: changed("body") };
    const isSame = fields.title === undefined && fields.body === undefined;
    if (isSame || (await command("edit-card", { ...refTo(card.id), ...fields }))) draft.clear();
  };
  return (
    <form class="stack" onSubmit={save} onKeyDown={submitOnModEnter}>
      <input
        aria-label="Title"
        required
        value={edit.title}
        onInput={(event) => draft.set({ ...edit, title: event.currentTarget.value })}
      />
      <textarea
        class="mono"
        aria-label="Text"
        rows={18}
        value={edit.body}
        onInput={(event) => draft.set({ ...edit, body: event.currentTarget.value })}
      />
      {isOvertaken && (
        <p class="callout attention" role="alert">
          The card's text has changed since you began, and now reads as below. Saving replaces it.
        </p>
      )}
      <div class="row end">
        <Button onClick={draft.clear}>Discard</Button>
        <Submit tone={isOvertaken ? "danger" : "primary"}>
          {isOvertaken ? "Replace it" : "Save"}
        </Submit>
      </div>
      {isOvertaken && <Markdown text={card.body ?? ""} />}
    </form>
  );
}

export function CardText({ card }: { card: Card }) {
  const draft = kept<Edit | null>(`edit.${card.id}`, null);
  if (draft.value && !inPast.value) return <Editor card={card} edit={draft.value} draft={draft} />;

  const text = { title: card.title, body: card.body ?? "" };
  const tick = (task: number) => void command("tick", { ...refTo(card.id), task });
  return (
    <article class="card-text">
      {!inPast.value && (
        <Button tone="quiet" icon={Pencil} onClick={() => draft.set({ ...text, original: text })}>
          Edit
        </Button>
      )}
      {text.body.trim() ? (
        <Markdown text={text.body} onTick={inPast.value ? undefined : tick} />
      ) : (
        <p class="muted">This card has only its title.</p>
      )}
    </article>
  );
}
