import { Paperclip } from "lucide-preact";
import { useRef } from "preact/hooks";

import { Button } from "./controls";

export function FilePicker({ onFiles }: { onFiles: (files: File[]) => void }) {
  const input = useRef<HTMLInputElement>(null);
  const take = (element: HTMLInputElement) => {
    onFiles([...(element.files ?? [])]);
    element.value = "";
  };
  return (
    <>
      <Button tone="quiet" icon={Paperclip} onClick={() => input.current?.click()}>
        Attach
      </Button>
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={(event) => take(event.currentTarget)}
      />
    </>
  );
}
