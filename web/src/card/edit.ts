// A card's title and text while they are being edited.

import { refTo } from "../api/asks";
import type { Card } from "../api/card";
import { problemOf } from "../api/client";
import { command } from "../state/command";
import { clearIfStill, kept } from "../state/kept";
import { complain } from "../state/notices";

interface Text {
  title: string;
  body: string;
}

export interface Edit extends Text {
  /** As it was when the editing began. The daemon merges from there. */
  original: Text;
  /** Someone else has changed the same lines. */
  clashes?: boolean;
}

export const editOf = (card: number) => kept<Edit | null>(`edit.${card}`, null);

export function beginEdit({ id, title, body }: Card): void {
  const text = { title, body: body ?? "" };
  editOf(id).set({ ...text, original: text });
}

/** True once nothing of the card is left unsaved. */
export async function saveEdit(card: number, { prevails = false } = {}): Promise<boolean> {
  const draft = editOf(card);
  const edit = draft.value;
  if (!edit) return true;
  const changed = (key: keyof Text) => (edit[key] === edit.original[key] ? undefined : edit[key]);
  const [title, body] = [changed("title"), changed("body")];
  const noteClash = (error: unknown) => {
    const clashes = problemOf(error).code === "edit_conflict";
    if (clashes && draft.value) draft.set({ ...draft.value, clashes });
    complain(error);
  };
  const base = { ...edit.original, edit_prevails: prevails };
  const isSaved =
    (title ?? body) === undefined ||
    (await command("edit-card", { ...refTo(card), title, body, base }, {}, noteClash));
  if (!isSaved) return false;
  if (clearIfStill(draft, edit) || !draft.value) return true;
  // More has been typed meanwhile, on top of what is now saved.
  draft.set({ ...draft.value, original: { title: edit.title, body: edit.body }, clashes: false });
  return false;
}
