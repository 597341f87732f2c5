import { useState } from "preact/hooks";

import type { Allowance, BudgetScope } from "../../generated/schema";
import { refTo } from "../api/asks";
import type { Card } from "../api/card";
import type { Scope } from "../api/client";
import { command } from "../state/command";
import { dollars } from "../text/format";
import { DollarField, Submit } from "../ui/controls";
import { Modal } from "../ui/Modal";

const reaches: Record<BudgetScope, string> = {
  mission: "this card and its subcards, and no other card",
  project: "the whole project, in this and every later month",
  workspace: "all projects, in this and every later month",
  day: "all projects, today and on every later day",
};

export function LimitDialog(props: { card: Card; limit: Allowance; scope: Scope }) {
  const { card, limit, scope } = props;
  const [typed, setTyped] = useState("");
  const raise = async () =>
    (await command("raise-limit", { ...refTo(card.id), limit_usd: Number(typed) }, scope)) !== null;
  return (
    <Modal title="Raise the limit" actions={<Submit>Raise and go on</Submit>} onSubmit={raise}>
      <p>
        {dollars(limit.spent_usd)} of {dollars(limit.limit_usd ?? 0)} is spent. The new limit is for{" "}
        {reaches[limit.scope]}.
      </p>
      <DollarField
        label="New limit, in dollars"
        autofocus
        required
        value={typed}
        onText={setTyped}
      />
    </Modal>
  );
}
