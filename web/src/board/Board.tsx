import { computed } from "@preact/signals";
import { Columns3, FolderGit2, Plus, SearchX } from "lucide-preact";

import { openCapture } from "../capture/Capture";
import { catalog } from "../state/live";
import { inPast } from "../state/route";
import { isRewinding, loadProblem } from "../state/shown";
import { Button } from "../ui/controls";
import { Empty, Pending } from "../ui/parts";
import { BlockerLinks } from "./BlockerLinks";
import { BacklogRail, Column } from "./Column";
import { clearFilter, isFiltered, searchProblem } from "./filter";
import { isBacklogOpen, lanes, rowsByLane } from "./lanes";

const isLoading = computed(() => isRewinding.value && !loadProblem.value);
const isEmpty = computed(() => [...rowsByLane.value.values()].every((rows) => rows.length === 0));

function NoCards() {
  if (isRewinding.value) return loadProblem.value && <Pending problem={loadProblem.value} />;
  if (searchProblem.value) return <Pending problem={searchProblem.value} />;
  if (isFiltered.value) {
    return (
      <Empty icon={SearchX} title="No card matches">
        <Button onClick={clearFilter}>Show all cards</Button>
      </Empty>
    );
  }
  if (inPast.value) return <Empty icon={Columns3} title="The board was empty then" />;
  if (catalog.value.projects.length === 0) {
    return (
      <Empty icon={FolderGit2} title="No project yet">
        <p>
          Run <code>gridctl init</code> in a git repository, and it appears here.
        </p>
      </Empty>
    );
  }
  return (
    <Empty icon={Columns3} title="The board is empty">
      <p>Describe a piece of work, and an agent takes it from there.</p>
      <Button icon={Plus} onClick={() => openCapture()}>
        Write the first card
      </Button>
    </Empty>
  );
}

export function Board({ isCovered }: { isCovered: boolean }) {
  return (
    <div class="board" inert={isCovered} aria-busy={isLoading}>
      {lanes.map((lane) =>
        lane === "backlog" && !isBacklogOpen.value ? (
          <BacklogRail />
        ) : (
          <Column key={lane} lane={lane} />
        ),
      )}
      {isEmpty.value && <NoCards />}
      {!isCovered && <BlockerLinks />}
    </div>
  );
}
