import { Search, X } from "lucide-preact";
import { useEffect } from "preact/hooks";

import { catalog } from "../state/live";
import { useQuery, useSettled } from "../state/query";
import { at, board, go, page } from "../state/route";
import { IconButton, Select } from "../ui/controls";
import {
  clearFilter,
  filter,
  foundInText,
  isFiltered,
  narrow,
  searchProblem,
  states,
} from "./filter";
import { focusBoard } from "./focus";

const shortestTextSearch = 3;

function useTextSearch(typed: string): void {
  const search = useSettled(typed.trim(), 250);
  const fields = search.length >= shortestTextSearch ? { search, all: true } : null;
  const { data, problem } = useQuery("list", fields, { at: at.value });
  useEffect(() => {
    foundInText.value = new Set(data?.cards.map((card) => card.id));
    searchProblem.value = problem;
  }, [data, problem]);
}

export function Filters() {
  const { search, project, type, state } = filter.value;
  const { projects, types } = catalog.value;
  useTextSearch(search);
  const find = (text: string) => {
    narrow({ search: text });
    if (page.value.view !== "board") go(board);
  };
  const leave = (event: KeyboardEvent) => {
    if (event.key !== "Enter" && event.key !== "ArrowDown") return;
    event.preventDefault();
    focusBoard();
  };
  return (
    <div class="row filters" role="search">
      <label class="search">
        <Search size={15} aria-hidden />
        <input
          id="search"
          type="search"
          aria-label="Search cards"
          placeholder="Search"
          autocomplete="off"
          value={search}
          onInput={(event) => find(event.currentTarget.value)}
          onKeyDown={leave}
        />
        <kbd aria-hidden>/</kbd>
      </label>
      {projects.length > 1 && (
        <Select
          label="Filter by project"
          none="All projects"
          value={project}
          options={projects.map(({ name }) => name)}
          nameOf={String}
          onPick={(project) => narrow({ project })}
        />
      )}
      <Select
        label="Filter by type"
        none="All types"
        value={type}
        options={types.map(({ name }) => name)}
        onPick={(type) => narrow({ type })}
      />
      <Select
        label="Filter by state"
        none="Any state"
        value={state}
        options={states}
        onPick={(state) => narrow({ state })}
      />
      {isFiltered.value && <IconButton icon={X} label="Clear filters" onClick={clearFilter} />}
    </div>
  );
}
