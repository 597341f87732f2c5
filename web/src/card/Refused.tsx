import type { RefusalView } from "../../generated/schema";
import type { Card } from "../api/card";
import { settingsOf } from "../capture/expected";
import { command } from "../state/command";
import { inPast } from "../state/route";
import { askFirst } from "../ui/Confirm";
import { Button } from "../ui/controls";
import { Section } from "../ui/parts";

const verbs = { read: "To read", write: "To write", host: "To reach" };

function allowHost(project: string, host: string): void {
  const says = (
    <p>
      Every agent and test of {project} can then send whatever it can read to <code>{host}</code>.
      An agent's work named this host, so allow only one that you know.
    </p>
  );
  const fields = { key: "allow_hosts", value: JSON.stringify([host]), adds: true };
  askFirst({ title: "Allow this host?", says, action: "Yes, allow it", isRisky: true }, () =>
    command("config-set", fields, { project }),
  );
}

/** A path has no button: one click must not hand an agent a key or a login. */
function WayToAllow({ project, refusal }: { project: string; refusal: RefusalView }) {
  const { kind, name, allow_with } = refusal;
  if (kind !== "host") {
    return (
      <p class="muted small verbatim">
        To allow it: <code>{allow_with}</code>
      </p>
    );
  }
  if (inPast.value) return null;
  if (settingsOf(project)?.allow_hosts.includes(name))
    return <span class="chip good">Allowed from the next retry</span>;
  return (
    <Button aria-label={`Allow ${name}`} onClick={() => allowHost(project, name)}>
      Allow
    </Button>
  );
}

/** What the sandbox has kept from an open card's runs. */
export function Refused({ card }: { card: Card }) {
  if (card.resolution || !card.refused?.length) return null;
  return (
    <Section title="The sandbox refused">
      <ul class="boxed">
        {card.refused.map((refusal) => (
          <li class={refusal.kind === "host" ? "row wrap" : undefined}>
            <p class="grow">
              {verbs[refusal.kind]} <code>{refusal.name}</code>
            </p>
            <WayToAllow project={card.project} refusal={refusal} />
          </li>
        ))}
      </ul>
    </Section>
  );
}
