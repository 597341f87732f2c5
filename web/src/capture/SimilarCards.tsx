import { refTo } from "../api/asks";
import type { Suggestions } from "../api/replies";
import { command } from "../state/command";
import { go } from "../state/route";
import { cards } from "../state/shown";
import { Button, Check } from "../ui/controls";
import { draft, revise } from "./draft";

export function SimilarCards({
  guesses,
  onReopened,
}: {
  guesses?: Suggestions;
  onReopened: () => void;
}) {
  const { title, body, blockers } = draft.value;
  const { duplicates = [], overlaps = [] } = guesses ?? {};
  // A blocker that was ticked stays in sight, also once the text no longer suggests it.
  const offered = [...new Set([...overlaps.map(({ id }) => id), ...blockers])];
  if (duplicates.length + offered.length === 0) return null;

  const reopen = async (id: number) => {
    const why = `${title}\n\n${body}`.trim();
    if (!(await command("move", { ...refTo(id), to: "inbox", why }))) return;
    onReopened();
    go({ view: "card", id });
  };
  const block = (id: number, blocks: boolean) =>
    revise({ blockers: blocks ? [...blockers, id] : blockers.filter((other) => other !== id) });
  return (
    <div class="callout" role="group" aria-label="Similar cards">
      {duplicates.map((card) => (
        <div class="row">
          <span class="grow">
            <strong>
              #{card.id} {card.title}
            </strong>{" "}
            asked the same, and is closed.
          </span>
          <Button onClick={() => reopen(card.id)}>Reopen #{card.id} instead</Button>
        </div>
      ))}
      {offered.map((id) => (
        <Check checked={blockers.includes(id)} onToggle={(blocks) => block(id, blocks)}>
          <span>
            Wait for{" "}
            <strong>
              #{id} {cards.value.get(id)?.title}
            </strong>
            {overlaps
              .filter((card) => card.id === id)
              .map(({ files }) => `, which also touches ${files.join(", ")}`)}
          </span>
        </Check>
      ))}
    </div>
  );
}
