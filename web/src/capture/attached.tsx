// The files of each draft. They are too large to keep, so they last until the page is reloaded.

import { signal } from "@preact/signals";
import { X } from "lucide-preact";

import { IconButton } from "../ui/controls";
import { Thumbnail } from "../ui/Thumbnail";
import { capturing, type Kind } from "./draft";

const attached = {
  card: signal<File[]>([]),
  idea: signal<File[]>([]),
  mission: signal<File[]>([]),
};

export const filesOf = (kind: Kind) => attached[kind].value;

export function attach(files: File[]): void {
  const held = attached[capturing.value];
  const names = new Set(held.value.map(({ name }) => name));
  // Every pasted screenshot is called image.png.
  const renamed = (file: File) =>
    new File([file], `${Date.now()}-${file.name}`, { type: file.type });
  held.value = [
    ...held.value,
    ...files.map((file) => (names.has(file.name) ? renamed(file) : file)),
  ];
}

export function detach(kind: Kind, files: File[]): void {
  attached[kind].value = filesOf(kind).filter((file) => !files.includes(file));
}

export function Attached() {
  const kind = capturing.value;
  return (
    <div class="row wrap">
      {filesOf(kind).map((file) => (
        <span key={file} class="attached">
          <Thumbnail file={file} name={file.name} />
          {file.name}
          <IconButton icon={X} label={`Remove ${file.name}`} onClick={() => detach(kind, [file])} />
        </span>
      ))}
    </div>
  );
}
