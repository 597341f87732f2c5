import { useState } from "preact/hooks";

import { download } from "../api/files";
import { complain } from "../state/notices";
import { Check, Radios, Submit } from "../ui/controls";
import { Modal } from "../ui/Modal";

const formats = {
  html: ["Report", "To read in a browser"],
  csv: ["CSV", "For a spreadsheet"],
  jsonl: ["JSON Lines", "The full record"],
};
type Format = keyof typeof formats;

/** Of one card, or of the whole workspace. */
export function AuditDialog({ card }: { card: number | null }) {
  const [format, setFormat] = useState<Format>("html");
  const [withContent, setWithContent] = useState(false);
  const save = () =>
    download(`grid-audit${card === null ? "" : `-${card}`}.${format}`, "audit", {
      format,
      ref: String(card ?? ""),
      with_content: String(withContent),
    }).then(() => true, complain);
  const draw = (one: Format) => (
    <>
      <strong>{formats[one][0]}</strong>
      <small>{formats[one][1]}</small>
    </>
  );
  return (
    <Modal
      title={card === null ? "Audit of the workspace" : `Audit of #${card}`}
      actions={<Submit>Download</Submit>}
      onSubmit={save}
    >
      <Radios
        label="Format"
        look="tiles"
        options={Object.keys(formats) as Format[]}
        value={format}
        draw={draw}
        onPick={setFormat}
      />
      <Check checked={withContent} onToggle={setWithContent}>
        Include prompts, transcripts and output. These may hold secrets.
      </Check>
    </Modal>
  );
}
