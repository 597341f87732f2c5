import { CircleAlert, X } from "lucide-preact";

import { dismiss, type Notice, notices } from "../state/notices";
import { Sentence } from "../text/Sentence";
import { Button, IconButton } from "./controls";

function Toast({ notice }: { notice: Notice }) {
  const act = () => {
    dismiss(notice);
    notice.action?.run();
  };
  return (
    <div class="toast" role={notice.isProblem ? "alert" : "status"}>
      {notice.isProblem && <CircleAlert class="bad" size={17} aria-hidden />}
      <div class="grow">
        <Sentence text={notice.message} />
        {notice.hint && (
          <p class="muted">
            <Sentence text={notice.hint} />
          </p>
        )}
      </div>
      {notice.action && <Button onClick={act}>{notice.action.label}</Button>}
      <IconButton icon={X} label="Dismiss" onClick={() => dismiss(notice)} />
    </div>
  );
}

export function Notices() {
  return (
    <div class="toasts" aria-live="polite">
      {notices.value.map((notice) => (
        <Toast key={notice} notice={notice} />
      ))}
    </div>
  );
}
