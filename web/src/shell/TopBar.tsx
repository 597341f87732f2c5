import { Bell, History, Keyboard, Moon, Plus, Rocket, Settings, Sun } from "lucide-preact";
import { useEffect } from "preact/hooks";

import { Filters } from "../board/Filters";
import { openCapture } from "../capture/Capture";
import { openMission } from "../capture/MissionDialog";
import { MorningButton } from "../digest/Morning";
import { board, go, inPast, linkTo, page } from "../state/route";
import { toggleTravel } from "../travel/TimeBar";
import { Button, IconButton } from "../ui/controls";
import { openShortcuts } from "./shortcuts";
import { isDark, toggleTheme } from "./theme";
import { showsWaiting, toggleWaiting, waitingCards } from "./WaitingList";

function Logo() {
  return (
    <svg viewBox="0 0 16 16" width="18" height="18" aria-hidden>
      {[14, 9, 5].map((height, index) => (
        <rect x={1 + index * 5} y="1" width="4" height={height} rx="1.5" />
      ))}
    </svg>
  );
}

function WaitingButton() {
  const waiting = waitingCards.value.length;
  useEffect(() => {
    document.title = waiting > 0 ? `(${waiting}) Grid` : "Grid";
  }, [waiting]);
  return (
    <Button tone="quiet" icon={Bell} aria-pressed={showsWaiting.value} onClick={toggleWaiting}>
      <span class="wide-only">Needs you</span>
      {waiting > 0 && <span class="badge">{waiting}</span>}
    </Button>
  );
}

export function TopBar() {
  const inSettings = page.value.view === "settings";
  return (
    <header class="top-bar">
      <h1>
        <a href={linkTo(board)}>
          <Logo /> Grid
        </a>
      </h1>
      {!inSettings && page.value.view !== "morning" && <Filters />}
      <div class="row tools">
        <MorningButton />
        <WaitingButton />
        <Button tone="quiet" icon={History} aria-pressed={inPast.value} onClick={toggleTravel}>
          <span class="wide-only">Time travel</span>
        </Button>
        <IconButton
          icon={isDark.value ? Sun : Moon}
          label={isDark.value ? "Light theme" : "Dark theme"}
          onClick={toggleTheme}
        />
        <span class="with-keyboard">
          <IconButton icon={Keyboard} label="Keyboard shortcuts" onClick={openShortcuts} />
        </span>
        <IconButton
          icon={Settings}
          label="Settings"
          aria-pressed={inSettings}
          onClick={() => go(inSettings ? board : { view: "settings" }, null)}
        />
        <Button icon={Rocket} disabled={inPast.value} onClick={openMission}>
          <span class="wide-only">New mission</span>
        </Button>
        <Button tone="primary" icon={Plus} disabled={inPast.value} onClick={() => openCapture()}>
          <span class="wide-only">New card</span>
        </Button>
      </div>
    </header>
  );
}
