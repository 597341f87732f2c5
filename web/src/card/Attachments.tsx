import { Download } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";

import { refTo } from "../api/asks";
import type { Card } from "../api/card";
import { request } from "../api/client";
import { download, imageTypeOf, uploadOf } from "../api/files";
import { command } from "../state/command";
import { complain } from "../state/notices";
import { useSettled } from "../state/query";
import { at, inPast } from "../state/route";
import { askFirst } from "../ui/Confirm";
import { Button } from "../ui/controls";
import { FilePicker } from "../ui/FilePicker";
import { Thumbnail } from "../ui/Thumbnail";

function Attachment({ card, name }: { card: number; name: string }) {
  const path = `attachments/${card}/${encodeURIComponent(name)}`;
  const moment = useSettled(at.value, 100);
  const [picture, setPicture] = useState<Blob>();
  useEffect(() => {
    if (!imageTypeOf(name)) return;
    let isWanted = true;
    void request(path, { at: moment })
      .then((response) => response.blob())
      .catch(() => undefined) // The slider may be ahead of the card, at a time without this file.
      .then((blob) => isWanted && setPicture(blob));
    return () => (isWanted = false);
  }, [path, name, moment]);
  return (
    <div class="attachment">
      {picture && <Thumbnail file={picture} name={name} />}
      <Button
        icon={Download}
        onClick={() => download(name, path, { at: at.value }).catch(complain)}
      >
        {name}
      </Button>
    </div>
  );
}

function attach(card: number, present: string[], files: File[]): void {
  const send = () =>
    Promise.all(files.map(uploadOf))
      .then((attachments) => command("edit-card", { ...refTo(card), attachments }))
      .catch(complain);
  const replaced = files.map(({ name }) => name).filter((name) => present.includes(name));
  if (replaced.length === 0) return void send();
  const says = <p>The card already has {replaced.join(", ")}.</p>;
  askFirst({ title: "Replace it?", says, action: "Yes, replace", isRisky: true }, send);
}

export function Attachments({ card }: { card: Card }) {
  const names = (card.attachments ?? []).map((path) => path.slice(path.lastIndexOf("/") + 1));
  return (
    <div class="attachments" role="group" aria-label="Attachments">
      {names.map((name) => (
        <Attachment key={name} card={card.id} name={name} />
      ))}
      {!inPast.value && <FilePicker onFiles={(files) => attach(card.id, names, files)} />}
    </div>
  );
}
