import { useState } from "preact/hooks";

import type { Account } from "../../generated/schema";
import { catalog } from "../state/live";
import { Check, Select } from "../ui/controls";
import { setKey, useConfig } from "./config";
import { AddByName, Table } from "./fields";

function AccountRow({ account, isDefault }: { account: Account; isDefault: boolean }) {
  const { name } = account;
  const key = `accounts.${name}`;
  const setSandbox = (on: boolean) => setKey(`${key}.sandbox`, on ? "bubblewrap" : "off");
  const cell = (says: string, checked: boolean, onToggle: (on: boolean) => unknown) => (
    <td>
      <Check label={`${name} ${says}`} checked={checked} onToggle={onToggle} />
    </td>
  );
  return (
    <tr>
      <th scope="row">{name}</th>
      <td>{account.kind}</td>
      <td>
        <input
          type="radio"
          name="default"
          aria-label={`${name} is the default`}
          checked={isDefault}
          onChange={() => setKey("default_account", name)}
        />
      </td>
      {cell("runs in a sandbox", account.sandbox !== "off", setSandbox)}
      {cell("may use the network", account.network, (on) => setKey(`${key}.network`, on))}
      {cell("may search the web", account.web_search, (on) => setKey(`${key}.web_search`, on))}
      <td>
        {account.models.map((alias) => `${alias.name} → ${alias.model}`).join(", ") || "Its own"}
      </td>
    </tr>
  );
}

export function Accounts() {
  const [kind, setKind] = useState("claude");
  const usual = useConfig()?.text("default_account");
  const add = async (name: string) => {
    if (!(await setKey(`accounts.${name}.kind`, kind))) return false;
    // Unless it is named, the default is the first by name, and a new account must not start paying.
    const isStillThere = catalog.value.accounts.some((account) => account.name === usual);
    return !usual || !isStillThere || setKey("default_account", usual);
  };
  return (
    <>
      <p class="muted">
        An account runs agents and pays for them. Its command and credentials stay in the
        workspace's <code>config.json</code>. Once you add one, Grid no longer looks for{" "}
        <code>claude</code> and <code>codex</code> by itself.
      </p>
      <Table
        label="Accounts"
        heads={["Account", "Kind", "Default", "Sandbox", "Network", "Web search", "Model names"]}
      >
        {catalog.value.accounts.map((account) => (
          <AccountRow key={account.name} account={account} isDefault={account.name === usual} />
        ))}
      </Table>
      <AddByName noun="account" onAdd={add}>
        <Select
          label="Kind"
          options={["claude", "codex"]}
          nameOf={String}
          value={kind}
          onPick={(to) => setKind(to ?? kind)}
        />
      </AddByName>
    </>
  );
}
