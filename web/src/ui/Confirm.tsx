import type { ComponentChildren } from "preact";

import { closeDialog, openDialog } from "../state/dialog";
import { Button, Submit } from "./controls";
import { Modal } from "./Modal";

interface Question {
  title: string;
  /** What is going to happen. */
  says: ComponentChildren;
  /** The words on the button that does it. */
  action: string;
  /** It overrides a safeguard or discards work, so Enter cancels. */
  isRisky?: boolean;
}

/** For whatever delivers, overrides or discards. */
export function askFirst({ title, says, action, isRisky }: Question, run: () => unknown): void {
  const actions = (
    <>
      <Button autofocus={isRisky} onClick={closeDialog}>
        Cancel
      </Button>
      <Submit autofocus={!isRisky} tone={isRisky ? "danger" : "primary"}>
        {action}
      </Submit>
    </>
  );
  const agree = () => {
    closeDialog();
    run();
  };
  openDialog(
    <Modal key={title} title={title} actions={actions} onSubmit={agree}>
      <div class="stack">{says}</div>
    </Modal>,
  );
}
