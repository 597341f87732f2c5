// The cards of a digest.

import type { FunctionComponent } from "preact";
import { useState } from "preact/hooks";

import type { CardView } from "../../generated/schema";
import { refTo } from "../api/asks";
import { Actions } from "../card/Actions";
import { Checkpoint } from "../card/Checkpoint";
import { Evidence, Headline } from "../review/Evidence";
import { Findings, SeverityChip } from "../review/Findings";
import { Fold } from "../review/Output";
import { useQuery } from "../state/query";
import { cardLink, linkToWhatWaits } from "../state/route";
import { capital, costOf, label, placeOf } from "../text/format";
import { Markdown } from "../text/Markdown";
import { Button } from "../ui/controls";
import { Pending, Section } from "../ui/parts";

interface ItemProps {
  card: CardView;
}

const pageSize = 10;

function Title({ card, href }: ItemProps & { href: string }) {
  return (
    <div>
      <a class="item-title" href={href}>
        <span class="muted">#{card.id}</span> {card.title}
      </a>
      <p class="muted small">
        {[card.project, card.parent && `part of #${card.parent}`, costOf(card)]
          .filter(Boolean)
          .join(" · ")}
      </p>
    </div>
  );
}

function CardText({ card }: ItemProps) {
  const fields = { ...refTo(card.id), with_body: true };
  const { data, problem } = useQuery("show", fields, { version: card });
  if (!data) return <Pending problem={problem} />;
  return <Markdown text={data.body?.trim() || "This card has only its title."} />;
}

export function WaitingItem({ card }: ItemProps) {
  const { waiting, verification } = card;
  if (!waiting) return null;
  const isOfText = waiting.subject === "plan" || waiting.subject === "directive";
  const isOfWork = waiting.subject === "work";
  return (
    <>
      <Title card={card} href={linkToWhatWaits(card)} />
      <Fold key={waiting.subject} head={`Read the ${isOfText ? waiting.subject : "card"}`}>
        <CardText card={card} />
      </Fold>
      {isOfWork && verification && (
        <Fold head="See the evidence">
          <Evidence card={card} />
        </Fold>
      )}
      {isOfWork && <Findings card={card} />}
      <Checkpoint card={card} waiting={waiting} />
    </>
  );
}

/** A grave finding is never left out of a digest. */
function Unfixed({ card }: ItemProps) {
  return (
    <>
      {card.unfixed.map((finding) => (
        <p class="row wrap small">
          <SeverityChip finding={finding} /> Not fixed: {finding.title}
          <span class="muted">{placeOf(finding)}</span>
        </p>
      ))}
    </>
  );
}

export function ToLandItem({ card }: ItemProps) {
  return (
    <>
      <Title card={card} href={cardLink(card.id, "review")} />
      {card.verification && <Headline found={card.verification} />}
      <Unfixed card={card} />
      <Actions card={card} />
    </>
  );
}

export function ClosedItem({ card }: ItemProps) {
  const { resolution, verification, delivered } = card;
  const facts =
    resolution === "done"
      ? [delivered && `on ${delivered.target}`, verification?.evidence?.summary]
      : [label(resolution ?? "closed")];
  return (
    <>
      <Title card={card} href={cardLink(card.id)} />
      <p class="small">{capital(facts.filter(Boolean).join(" · "))}</p>
      <Unfixed card={card} />
    </>
  );
}

interface Props {
  title: string;
  cards: CardView[];
  item: FunctionComponent<ItemProps>;
}

export function Items({ title, cards, item: Item }: Props) {
  const [most, setMost] = useState(pageSize);
  if (cards.length === 0) return null;
  const shown = cards.filter((card, index) => index < most || card.unfixed.length > 0);
  return (
    <Section title={title} aside={<span class="muted">{cards.length}</span>}>
      <ul class="boxed items">
        {shown.map((card) => (
          <li key={card.id} aria-label={`Card ${card.id}`}>
            <Item card={card} />
          </li>
        ))}
      </ul>
      {shown.length < cards.length && (
        <Button onClick={() => setMost(most + 5 * pageSize)}>Show more</Button>
      )}
    </Section>
  );
}
