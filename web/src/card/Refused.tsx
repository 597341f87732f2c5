import type { Card } from "../api/card";
import { Section } from "../ui/parts";

const verbs = { read: "To read", write: "To write", host: "To reach" };

/** What the sandbox has kept from an open card's runs, each with the command that allows it. */
export function Refused({ card }: { card: Card }) {
  if (card.resolution || !card.refused?.length) return null;
  return (
    <Section title="The sandbox refused">
      <ul class="boxed">
        {card.refused.map(({ kind, name, allow_with }) => (
          <li>
            <p>
              {verbs[kind]} <code>{name}</code>
            </p>
            <p class="muted small verbatim">
              To allow it: <code>{allow_with}</code>
            </p>
          </li>
        ))}
      </ul>
    </Section>
  );
}
