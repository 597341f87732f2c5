import type { Upload } from "../../generated/schema";
import type { Card } from "../api/card";
import { uploadOf } from "../api/files";
import { bringIntoView } from "../board/filter";
import { clearIfStill } from "../state/kept";
import { complain, notify } from "../state/notices";
import { detach, filesOf } from "./attached";
import { type Draft, draftOf, type Kind, lastProject } from "./draft";

type Send = (picks: Draft, attachments: Upload[]) => Promise<Card | null>;

interface Sent {
  card?: Card;
  /** Nothing has been typed since, so the dialog can close. */
  isFinished: boolean;
}

async function send(kind: Kind, picks: Draft, files: File[], request: Send): Promise<Sent> {
  const card = await Promise.all(files.map(uploadOf))
    .then((uploads) => request(picks, uploads))
    .catch(complain);
  if (card) {
    lastProject.set(card.project);
    bringIntoView(card);
    detach(kind, files);
    return { card, isFinished: clearIfStill(draftOf(kind), picks) };
  }
  const { title, body } = draftOf(kind).value;
  if (title !== picks.title || body !== picks.body) {
    notify({
      message: `“${picks.title || picks.body}” may not have been filed`,
      action: { label: "Send it again", run: () => void send(kind, picks, files, request) },
    });
  }
  return { isFinished: false };
}

/** Sends the draft as it stands. The next one may be begun before the reply has come. */
export function sendDraft(kind: Kind, request: Send): Promise<Sent> {
  return send(kind, draftOf(kind).value, filesOf(kind), request);
}
