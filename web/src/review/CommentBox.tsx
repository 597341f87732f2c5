import { MessageSquare, Pencil, Trash2 } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import { Markdown } from "../text/Markdown";
import { Button, IconButton, Submit, submitOnModEnter } from "../ui/controls";
import { type Comment, dropComment, putComment } from "./draft";

interface Props {
  card: number;
  comment: Comment;
}

function Writing({ card, comment }: Props) {
  const area = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement;
    if (!(opener instanceof HTMLElement)) return;
    // One that is drawn as the reader scrolls to it must not take the keys from another.
    if (opener.matches("textarea, input")) return;
    area.current?.focus({ preventScroll: !opener.matches(".gutter") });
    return () => opener.focus({ preventScroll: true });
  }, []);
  const finish = (event: Event) => {
    event.preventDefault();
    if (comment.text.trim()) putComment(card, { ...comment, isBeingWritten: false });
    else dropComment(card, comment);
  };
  return (
    <form class="remark comment stack" onSubmit={finish} onKeyDown={submitOnModEnter}>
      <textarea
        ref={area}
        aria-label="Comment"
        placeholder="What should change here?"
        rows={2}
        value={comment.text}
        onInput={(event) => putComment(card, { ...comment, text: event.currentTarget.value })}
        onKeyDown={(event) => event.key === "Escape" && finish(event)}
      />
      <div class="row">
        <span class="muted small grow">Goes to the agent when you send the work back.</span>
        <Button tone="quiet" onClick={() => dropComment(card, comment)}>
          Discard
        </Button>
        <Submit>Add comment</Submit>
      </div>
    </form>
  );
}

export function CommentBox({ card, comment }: Props) {
  if (comment.isBeingWritten) return <Writing card={card} comment={comment} />;
  return (
    <div class="remark comment row">
      <MessageSquare size={15} aria-hidden />
      <div class="grow">
        <Markdown text={comment.text} />
      </div>
      <IconButton
        icon={Pencil}
        label="Edit comment"
        onClick={() => putComment(card, { ...comment, isBeingWritten: true })}
      />
      <IconButton icon={Trash2} label="Delete comment" onClick={() => dropComment(card, comment)} />
    </div>
  );
}
