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

export function Attachments({ card }: { card: Card }) {
  const attach = async (files: File[]) => {
    const attachments = await Promise.all(files.map(uploadOf));
    await command("edit-card", { ...refTo(card.id), attachments });
  };
  return (
    <div class="attachments" role="group" aria-label="Attachments">
      {card.attachments?.map((path) => (
        <Attachment key={path} card={card.id} name={path.slice(path.lastIndexOf("/") + 1)} />
      ))}
      {!inPast.value && <FilePicker onFiles={(files) => void attach(files).catch(complain)} />}
    </div>
  );
}
