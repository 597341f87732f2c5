import { computed } from "@preact/signals";
import { KeyRound } from "lucide-preact";
import { useErrorBoundary } from "preact/hooks";

import { problemOf } from "../api/client";
import { token } from "../api/token";
import { Board } from "../board/Board";
import { CardSheet } from "../card/CardSheet";
import { Morning } from "../digest/Morning";
import { Settings } from "../settings/Settings";
import { dialog } from "../state/dialog";
import { liveCards, outage } from "../state/live";
import { inPast, page } from "../state/route";
import { Sentence } from "../text/Sentence";
import { TimeBar } from "../travel/TimeBar";
import { Notices } from "../ui/Notices";
import { Empty, Pending } from "../ui/parts";
import { TopBar } from "./TopBar";
import { showsWaiting, WaitingList } from "./WaitingList";

const isLoaded = computed(() => liveCards.value !== null);

function Locked() {
  return (
    <main class="workspace">
      <Empty icon={KeyRound} title="This board needs its key">
        <p>
          Run <code>gridctl board</code> in a terminal. It opens an address that lets this browser
          in.
        </p>
      </Empty>
    </main>
  );
}

function Views() {
  const shown = page.value;
  if (!isLoaded.value) return <Pending problem={outage.value} />;
  if (shown.view === "settings") return <Settings tab={shown.tab} />;
  if (shown.view === "morning") return <Morning />;
  return (
    <>
      <Board isCovered={shown.view === "card"} />
      {shown.view === "card" && <CardSheet key={shown.id} id={shown.id} tab={shown.tab} />}
    </>
  );
}

function Outage() {
  if (!outage.value || !isLoaded.value) return null;
  return (
    <div class="banner" role="status">
      <strong>Reconnecting…</strong> What you see may be out of date. If the daemon has stopped,{" "}
      <Sentence text="`gridctl board` starts it." />
    </div>
  );
}

export function App() {
  const [error] = useErrorBoundary() as [unknown, unknown];
  if (error) return <Pending problem={problemOf(error)} />;
  if (token.value === null) return <Locked />;
  return (
    <>
      <TopBar />
      <Outage />
      <main class="workspace">
        <div class="views">
          <Views />
        </div>
        {showsWaiting.value && <WaitingList />}
      </main>
      {inPast.value && isLoaded.value && <TimeBar />}
      {/* A modal dialog shuts out all that is outside it, so it shows the notices itself. */}
      {dialog.value ?? <Notices />}
    </>
  );
}
