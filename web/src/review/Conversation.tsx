import { Bot, type LucideIcon, UserRound } from "lucide-preact";

import type { Thread } from "../../generated/schema";
import { Markdown } from "../text/Markdown";

function Speech({ icon: Icon, name, text }: { icon: LucideIcon; name: string; text: string }) {
  return (
    <div class="speech">
      <Icon size={15} aria-hidden />
      <div>
        <p class="muted small">{name}</p>
        <Markdown text={text} />
      </div>
    </div>
  );
}

/** What a person said of the work, and what the executor answered. */
export function Conversation({ thread }: { thread: Pick<Thread, "name" | "text" | "answer"> }) {
  return (
    <div class="stack">
      {thread.text && <Speech icon={UserRound} name={thread.name} text={thread.text} />}
      {thread.answer && <Speech icon={Bot} name="The executor" text={thread.answer} />}
    </div>
  );
}
