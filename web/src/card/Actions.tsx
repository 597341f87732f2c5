import { ArrowRight, Network, Play, Square, Trash2, Zap } from "lucide-preact";
import { useState } from "preact/hooks";

import { refTo } from "../api/asks";
import type { Card } from "../api/card";
import { command } from "../state/command";
import { notify } from "../state/notices";
import { board, go } from "../state/route";
import { count } from "../text/format";
import { Button } from "../ui/controls";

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
  const ref = refTo(card.id);
  if (card.fires)
    return (
      <Button icon={Zap} onClick={() => command("fire", ref)}>
        Fire now
      </Button>
    );
  if (!card.idea)
    return (
      <Button tone="primary" icon={Play} onClick={() => command("start", ref)}>
        Start
      </Button>
    );
  return (
    <>
      <Button tone="primary" icon={ArrowRight} onClick={() => command("promote", ref)}>
        Promote
      </Button>
      <Button icon={Network} onClick={() => command("refine", ref)}>
        Refine
      </Button>
    </>
  );
}

export function Actions({ card }: { card: Card }) {
  return (
    <div class="row wrap">
      {card.stage === "inbox" && <Begin card={card} />}
      {card.stage === "inbox" && <Delete card={card} />}
      {card.running && (
        <Button icon={Square} onClick={() => command("stop", refTo(card.id))}>
          Stop the agent
        </Button>
      )}
    </div>
  );
}
