import { Pencil } from "lucide-preact";

import { refTo } from "../api/asks";
import type { Card } from "../api/card";
import { command } from "../state/command";
import { inPast } from "../state/route";
import { Markdown } from "../text/Markdown";
import { askFirst } from "../ui/Confirm";
import { Button, Submit, submitOnModEnter } from "../ui/controls";
import { beginEdit, type Edit, editOf, saveEdit } from "./edit";

function discard(card: Card, edit: Edit): void {
  const { clear } = editOf(card.id);
  if (edit.title === edit.original.title && edit.body === edit.original.body) return clear();
  const says = <p>What you have typed is lost, and the card stays as it is.</p>;
  askFirst({ title: "Discard your edit?", says, action: "Discard it", isRisky: true }, clear);
}

function Clash({ card }: { card: Card }) {
  return (
    <>
      <p class="callout attention" role="alert">
        Someone has changed the same lines as you, and the card now reads as below. Keeping yours
        replaces those lines, and leaves all their other changes.
      </p>
      <h3>{card.title}</h3>
      <Markdown text={card.body ?? ""} />
    </>
  );
}

function Editor({ card, edit }: { card: Card; edit: Edit }) {
  const draft = editOf(card.id);
  const save = (event: Event) => {
    event.preventDefault();
    void saveEdit(card.id);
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
      <div class="row end wrap">
        <Button onClick={() => discard(card, edit)}>Discard</Button>
        {edit.clashes && (
          <Button tone="danger" onClick={() => saveEdit(card.id, { prevails: true })}>
            Keep my lines
          </Button>
        )}
        <Submit>Save</Submit>
      </div>
      {edit.clashes && <Clash card={card} />}
    </form>
  );
}

export function CardText({ card }: { card: Card }) {
  const edit = editOf(card.id).value;
  if (edit && !inPast.value) return <Editor card={card} edit={edit} />;

  const body = card.body ?? "";
  const tick = (task: number, isDone: boolean) =>
    void command(isDone ? "tick" : "untick", { ...refTo(card.id), task });
  return (
    <article class="card-text">
      {!inPast.value && (
        <Button tone="quiet" icon={Pencil} onClick={() => beginEdit(card)}>
          Edit
        </Button>
      )}
      {body.trim() ? (
        <Markdown text={body} onTick={inPast.value ? undefined : tick} />
      ) : (
        <p class="muted">This card has only its title.</p>
      )}
    </article>
  );
}
