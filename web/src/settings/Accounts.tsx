import { useState } from "preact/hooks";

import type { Account } from "../../generated/schema";
import { catalog } from "../state/live";
import { askFirst } from "../ui/Confirm";
import { Check, Select } from "../ui/controls";
import { Pending } from "../ui/parts";
import { createWithKey, setKey, useConfig } from "./config";
import { AddByName, RemoveGroup, Table } from "./fields";

function setSandbox(name: string, isOn: boolean): void {
  const save = () => setKey(`accounts.${name}.sandbox`, isOn ? "bubblewrap" : "off");
  if (isOn) return void save();
  const says = (
    <p>The agents of {name}, and the tests that they write, can then run any command as you.</p>
  );
  askFirst(
    { title: "Turn the sandbox off?", says, action: "Yes, turn it off", isRisky: true },
    save,
  );
}

interface RowProps {
  account: Account;
  isDefault: boolean;
  /** Otherwise it is one that Grid finds by itself. */
  isInFile: boolean;
}

function AccountRow({ account, isDefault, isInFile }: RowProps) {
  const { name } = account;
  const key = `accounts.${name}`;
  // A project may have a default of its own.
  const users = catalog.value.projects.filter(({ settings }) => settings?.account === name);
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
      <td>
        {users.map((project) => project.name).join(", ") || <span class="muted">No project</span>}
      </td>
      {cell("runs in a sandbox", account.sandbox !== "off", (on) => setSandbox(name, on))}
      {cell("may use the network", account.network, (on) => setKey(`${key}.network`, on))}
      {cell("may search the web", account.web_search, (on) => setKey(`${key}.web_search`, on))}
      <td>
        {account.models.map((alias) => `${alias.name} → ${alias.model}`).join(", ") || "Its own"}
      </td>
      <td>
        {isInFile && !isDefault && users.length === 0 && (
          <RemoveGroup
            group={key}
            action={`Remove the account ${name}`}
            says="Its command, variables and prices are deleted from the settings. A card that uses it stops."
          />
        )}
      </td>
    </tr>
  );
}

export function Accounts() {
  const [kind, setKind] = useState("claude");
  const { config, problem } = useConfig();
  if (!config) return <Pending problem={problem} />;
  const usual = config.text("default_account");
  const add = (name: string) => createWithKey(`accounts.${name}.kind`, kind);
  return (
    <>
      <p class="muted">
        An account runs agents and pays for them. Its command and credentials stay in the
        workspace's <code>config.json</code>. Once you add one, Grid no longer looks for{" "}
        <code>claude</code> and <code>codex</code> by itself. One that is the default or in use
        cannot be removed.
      </p>
      <Table
        label="Accounts"
        heads={[
          "Account",
          "Kind",
          "Default",
          "In use by",
          "Sandbox",
          "Network",
          "Web search",
          "Model names",
          "Remove",
        ]}
      >
        {catalog.value.accounts.map((account) => (
          <AccountRow
            key={account.name}
            account={account}
            isDefault={account.name === usual}
            isInFile={config.sets(`accounts.${account.name}`)}
          />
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
