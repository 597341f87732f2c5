import { ArrowRight, Network, Play, SlidersHorizontal, Trash2, Zap } from "lucide-preact";
import { useState } from "preact/hooks";

import { refTo } from "../api/asks";
import type { Card } from "../api/card";
import { command } from "../state/command";
import { openDialog } from "../state/dialog";
import { notify } from "../state/notices";
import { useQuery } from "../state/query";
import { board, go } from "../state/route";
import { cardsOf, count } from "../text/format";
import { Button } from "../ui/controls";
import { Trouble } from "../ui/parts";
import { saveEdit } from "./edit";
import { ResumeDialog } from "./ResumeDialog";
import { VerbButton } from "./verbs";

function Delete({ card }: { card: Card }) {
  const [isArmed, setArmed] = useState(false);
  const subcards = card.subcards?.length ?? 0;
  const remove = async () => {
    if (!(await command("delete-card", refTo(card.id)))) return;
    go(board);
    notify({
      message: `Deleted #${card.id}`,
      action: { label: "Undo", run: () => void command("restore-card", refTo(card.id)) },
    });
  };
  const armed = subcards > 0 ? `Delete it and ${count(subcards, "subcard")}?` : "Delete it?";
  return (
    <Button
      tone={isArmed ? "danger" : "quiet"}
      icon={Trash2}
      onClick={() => (isArmed ? remove() : setArmed(true))}
      onBlur={() => setArmed(false)}
    >
      {isArmed ? armed : "Delete"}
    </Button>
  );
}

function Begin({ card }: { card: Card }) {
  const send = async (name: "start" | "promote" | "refine" | "fire") =>
    (await saveEdit(card.id)) ? command(name, refTo(card.id)) : null;
  const fire = async () => {
    const run = await send("fire");
    if (!run || run.id === card.id) return;
    notify({
      message: `Fired as #${run.id}`,
      action: { label: "Open", run: () => go({ view: "card", id: run.id }) },
    });
  };
  if (card.fires)
    return (
      <Button icon={Zap} onClick={fire}>
        Fire now
      </Button>
    );
  if (!card.idea)
    return (
      <Button tone="primary" icon={Play} onClick={() => send("start")}>
        {card.blocked ? `Queue behind ${cardsOf(card.open_blockers)}` : "Start"}
      </Button>
    );
  return (
    <>
      <Button tone="primary" icon={ArrowRight} onClick={() => send("promote")}>
        Promote
      </Button>
      <Button icon={Network} onClick={() => send("refine")}>
        Refine
      </Button>
    </>
  );
}

/** What the daemon says that a card takes once it has left Inbox. */
function Steer({ card }: { card: Card }) {
  const { data, problem } = useQuery("moves", refTo(card.id), { version: card });
  if (!data) return <Trouble problem={problem} />;
  const resumes = data.actions.some(({ verb }) => verb === "resume");
  return (
    <>
      {data.actions.map((answer) => (
        <VerbButton key={answer.verb} card={card} answer={answer} />
      ))}
      {card.mission && !card.resolution && !resumes && (
        <Button
          icon={SlidersHorizontal}
          onClick={() => openDialog(<ResumeDialog card={card} action="Apply" />)}
        >
          Mode and budget
        </Button>
      )}
    </>
  );
}

export function Actions({ card }: { card: Card }) {
  return (
    <div class="row wrap">
      {card.stage === "inbox" ? <Begin key={card.idea} card={card} /> : <Steer card={card} />}
      {card.stage === "inbox" && <Delete card={card} />}
    </div>
  );
}
