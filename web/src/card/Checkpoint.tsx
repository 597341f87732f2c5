import type { WaitingView } from "../../generated/schema";
import { refTo } from "../api/asks";
import type { Card } from "../api/card";
import { sendWithComments } from "../review/draft";
import { WaitingMessage } from "../review/Output";
import { command } from "../state/command";
import { clearIfStill, kept } from "../state/kept";
import { inPast } from "../state/route";
import { toneOf, wantOf } from "../text/format";
import { Markdown } from "../text/Markdown";
import { taskText } from "../text/markdown-tree";
import { Button, DraftArea, Submit, submitOnModEnter } from "../ui/controls";
import { CardLink } from "../ui/parts";
import { Answers, stepOf, takes } from "./Answers";
import { saveEdit } from "./edit";

function Question({ waiting }: { waiting: WaitingView }) {
  const draft = kept(`answer.${waiting.card}.${waiting.number}`, "");
  const { options = [], default_answer: usual } = waiting;
  const choices = usual && !options.includes(usual) ? [...options, usual] : options;
  const send = async (option = "") => {
    const typed = draft.value;
    const text = [option, typed].filter((part) => part.trim()).join("\n\n");
    if (!(await saveEdit(waiting.card))) return;
    const scope = { checkpoint: waiting.number };
    const reply = (answer: string) => command("answer", { ...refTo(waiting.card), answer }, scope);
    if (await sendWithComments(waiting.card, text, reply)) clearIfStill(draft, typed);
  };
  const submit = (event: Event) => {
    event.preventDefault();
    void send();
  };
  return (
    <form onSubmit={submit} onKeyDown={submitOnModEnter}>
      <fieldset class="stack" disabled={inPast.value}>
        {choices.map((option) => (
          <Button class="button choice" onClick={() => send(option)}>
            {option}
            {option === usual && <span class="chip">default</span>}
          </Button>
        ))}
        <div class="row">
          <DraftArea
            label="Your answer"
            placeholder="Answer in your own words"
            rows={1}
            required
            draft={draft}
          />
          <Submit>Answer</Submit>
        </div>
      </fieldset>
    </form>
  );
}

/** Something that waits for a person: on this card, or on one of its subcards. */
export function Checkpoint({ card, waiting }: { card: Card; waiting: WaitingView }) {
  const isOwn = waiting.card === card.id;
  const step = stepOf(waiting);
  const stepText = isOwn && step !== undefined ? taskText(card.body ?? "", step) : undefined;
  return (
    <section
      class={`checkpoint ${toneOf(waiting)}`}
      aria-label={isOwn ? wantOf(waiting) : `${wantOf(waiting)} on #${waiting.card}`}
    >
      <div class="row">
        <h3>
          {wantOf(waiting)}
          {step !== undefined && isOwn && ` · step ${step} of ${card.tasks_total}`}
        </h3>
        {!isOwn && <CardLink id={waiting.card} />}
      </div>
      {stepText ? <Markdown text={stepText} /> : <WaitingMessage waiting={waiting} />}
      {takes(waiting, "answer") && <Question waiting={waiting} />}
      <Answers card={card} waiting={waiting} offersDiff />
    </section>
  );
}
