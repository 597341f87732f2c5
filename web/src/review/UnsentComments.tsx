import { Trash2 } from "lucide-preact";

import { inPast } from "../state/route";
import { IconButton } from "../ui/controls";
import { Section } from "../ui/parts";
import { CommentBox } from "./CommentBox";
import { type Comment, dropComment, reviewOf, whereIs } from "./draft";
import { PlaceLink } from "./Place";

function Outdated({ card, comment }: { card: number; comment: Comment }) {
  return (
    <li class="stack">
      <p class="row wrap">
        <span class="place muted">
          {comment.path}:{comment.anchor.number}
        </span>
        <span class="chip attention">Outdated</span>
        <span class="muted small">Its line has changed. It is still sent.</span>
      </p>
      <pre>{comment.anchor.quote}</pre>
      <CommentBox card={card} comment={comment} />
    </li>
  );
}

function Current({ card, comment }: { card: number; comment: Comment }) {
  const { number: line, isRemoved } = comment.anchor;
  return (
    <li class="row">
      <PlaceLink place={{ file: comment.path, line, isRemoved }} />
      <span class="grow clipped">{comment.text}</span>
      <IconButton
        icon={Trash2}
        label={`Delete the comment on ${whereIs(comment)}`}
        onClick={() => dropComment(card, comment)}
      />
    </li>
  );
}

/** Every comment that would be sent is here, whatever the diff shows. */
export function UnsentComments({ card }: { card: number }) {
  const comments = reviewOf(card).value.comments.filter(
    ({ text, isOutdated, isBeingWritten }) => text.trim() || (isOutdated && isBeingWritten),
  );
  if (comments.length === 0 || inPast.value) return null;
  return (
    <Section title="Your unsent comments">
      <ul class="boxed unsent">
        {comments.map((comment) => {
          const Row = comment.isOutdated ? Outdated : Current;
          return <Row key={comment.id} card={card} comment={comment} />;
        })}
      </ul>
    </Section>
  );
}
