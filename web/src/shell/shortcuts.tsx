import { focusBoard, isTyping } from "../board/focus";
import { openCapture } from "../capture/Capture";
import { openMission } from "../capture/MissionDialog";
import { cardTabs } from "../card/CardSheet";
import { openMoveDialog } from "../card/MoveDialog";
import { dialog, openDialog } from "../state/dialog";
import { board, go, inPast, page, rewind } from "../state/route";
import { cards } from "../state/shown";
import { toggleTravel } from "../travel/TimeBar";
import { Modal } from "../ui/Modal";
import { toggleWaiting } from "./WaitingList";

const help = [
  ["N", "New card"],
  ["I", "New idea"],
  ["G", "New mission, from a goal"],
  ["/", "Search"],
  ["W", "What needs you"],
  ["T", "Time travel"],
  ["← ↑ ↓ →", "Go from card to card"],
  ["Enter", "Open the card"],
  ["M", "Move the card"],
  ["Shift ← →", "Move it one stage"],
  ["1 2 3 4", "Card, review, mission, history"],
  ["↑ ↓ Enter", "In a diff: choose a line, and comment"],
  ["Ctrl Enter", "Send what you wrote"],
  ["Esc", "Back"],
] as const;

export function openShortcuts(): void {
  openDialog(
    <Modal title="Keyboard shortcuts">
      <dl class="shortcuts">
        {help.map(([keys, effect]) => (
          <div>
            <dt>{effect}</dt>
            <dd>
              {keys.split(" ").map((key) => (
                <kbd>{key}</kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </Modal>,
  );
}

function goBack(): void {
  if (page.value.view !== "board") go(board);
  else if (inPast.value) rewind(null);
}

function cardAction(key: string): (() => void) | undefined {
  const shown = page.value;
  if (shown.view !== "card") return undefined;
  const tab = cardTabs[Number(key) - 1];
  const card = cards.value.get(shown.id);
  if (tab) return () => go({ ...shown, tab });
  return key === "m" && card ? () => openMoveDialog(card) : undefined;
}

const anywhere: Record<string, () => void> = {
  n: () => openCapture(),
  i: () => openCapture({ isIdea: true }),
  g: openMission,
  w: toggleWaiting,
  t: toggleTravel,
  "/": () => document.getElementById("search")?.focus(),
  "?": openShortcuts,
  escape: goBack,
};

function actionFor(event: KeyboardEvent): (() => void) | undefined {
  const { target } = event;
  const key = event.key.toLowerCase();
  if (dialog.value || event.defaultPrevented || event.altKey) return undefined;
  if (event.ctrlKey || event.metaKey) return key === "n" ? anywhere.n : undefined;
  if (isTyping(target)) return key === "escape" ? () => target.blur() : undefined;
  if (key.startsWith("arrow") && target === document.body && page.value.view === "board") {
    return focusBoard;
  }
  return cardAction(key) ?? anywhere[key];
}

export function listenForShortcuts(): void {
  addEventListener("keydown", (event) => {
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
}
