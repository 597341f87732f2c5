import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { closeDialog } from "../state/dialog";
import { IconButton, submitOnModEnter } from "./controls";
import { Notices } from "./Notices";

interface Props {
  title: string;
  class?: string;
  /** Buttons, at the foot. */
  actions?: ComponentChildren;
  /** If it gives true, the dialog closes, but not one that has been opened since. */
  onSubmit?: () => unknown;
  onFiles?: (files: File[]) => void;
  children: ComponentChildren;
}

export function Modal({ title, actions, onSubmit, onFiles, children, ...rest }: Props) {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    return () => dialog?.close(); // Which gives the focus back.
  }, []);

  const [isSending, setSending] = useState(false);
  const submit = async (event: Event) => {
    event.preventDefault();
    if (isSending) return;
    setSending(true);
    try {
      if ((await onSubmit?.()) === true && element.current?.open) closeDialog();
    } finally {
      setSending(false);
    }
  };
  const takeFiles = (event: Event, data: DataTransfer | null) => {
    if (!onFiles || !data?.files.length) return;
    // Text that is pasted along with a picture still goes into its field.
    if (event.type === "drop" || !data.getData("text/plain")) event.preventDefault();
    onFiles([...data.files]);
  };
  return (
    <dialog
      ref={element}
      class={`modal ${rest.class ?? ""}`}
      aria-label={title}
      onCancel={(event) => event.target === element.current && closeDialog()}
      onDragOver={(event) => onFiles && event.preventDefault()}
      onDrop={(event) => takeFiles(event, event.dataTransfer)}
      onPaste={(event) => takeFiles(event, event.clipboardData)}
    >
      <form aria-busy={isSending} onSubmit={submit} onKeyDown={submitOnModEnter}>
        <div class="modal-head">
          <h2>{title}</h2>
          <IconButton icon={X} label="Close" onClick={closeDialog} />
        </div>
        <div class="modal-body">{children}</div>
        {actions && <div class="modal-foot">{actions}</div>}
      </form>
      <Notices />
    </dialog>
  );
}
