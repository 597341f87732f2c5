import type { CardOptions } from "../../generated/schema";
import { catalog } from "../state/live";
import { label as labelOf } from "../text/format";
import { Button, Check, Select } from "../ui/controls";
import { draft, revise } from "./draft";
import type { MaybeSettings } from "./expected";

export const deliveries = {
  merge: "Merge",
  "merge-push": "Merge, then push",
  branch: "Leave on its branch",
  push: "Push the branch",
  pr: "Pull request",
  "draft-pr": "Draft pull request",
};

const workspaces = {
  worktree: "Own worktree",
  branch: "Branch in your checkout",
  main: "Your checkout, no branch",
};

function override(change: Partial<CardOptions>): void {
  revise({ overrides: { ...draft.value.overrides, ...change } });
}

interface RowProps {
  label: string;
  field: "account" | "runner" | "delivery" | "workspace_mode";
  names: Record<string, string>;
  settings: MaybeSettings;
}

function Override({ label, field, names, settings }: RowProps) {
  const usual = names[settings?.[field] ?? ""];
  return (
    <label class="field">
      {label}
      <Select
        label={label}
        none={usual ? `${usual} (default)` : "Default"}
        options={Object.keys(names)}
        nameOf={(name) => names[name] ?? name}
        value={draft.value.overrides[field]}
        onPick={(value) => override({ [field]: value })}
      />
    </label>
  );
}

export function OverridesPanel({ settings }: { settings: MaybeSettings }) {
  const { overrides } = draft.value;
  const changed = Object.values(overrides).filter(Boolean).length;
  const accounts = catalog.value.accounts.map(({ name }) => [name, name] as const);
  const runners = catalog.value.runners.map((name) => [name, name] as const);
  const drawSkip = (gate: "skip_plan_approval" | "skip_human_review") => (
    <Check checked={overrides[gate]} onToggle={(on) => override({ [gate]: on || undefined })}>
      {labelOf(gate)}
    </Check>
  );
  return (
    <details class="overrides">
      <summary>Overrides {changed > 0 && <span class="chip accent">{changed} set</span>}</summary>
      <div class="fields">
        {accounts.length > 1 && (
          <Override
            label="Account"
            field="account"
            names={Object.fromEntries(accounts)}
            settings={settings}
          />
        )}
        {runners.length > 0 && (
          <Override
            label="Runner"
            field="runner"
            names={{ local: "This machine", ...Object.fromEntries(runners) }}
            settings={settings}
          />
        )}
        <Override label="Delivery" field="delivery" names={deliveries} settings={settings} />
        <Override label="Workspace" field="workspace_mode" names={workspaces} settings={settings} />
      </div>
      <div class="row wrap">
        {drawSkip("skip_plan_approval")}
        {drawSkip("skip_human_review")}
        <span class="grow" />
        <Button tone="quiet" disabled={changed === 0} onClick={() => revise({ overrides: {} })}>
          Reset to project defaults
        </Button>
      </div>
    </details>
  );
}
