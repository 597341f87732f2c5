// Markdown becomes elements directly, never HTML, so no text can bring markup of its own.

import { type ComponentChildren, h } from "preact";
import { useMemo } from "preact/hooks";

import { isRepeated } from "../ui/controls";
import { highlight, type Piece } from "./highlight";
import { countedTasks, type Node, parseMarkdown, taskIn } from "./markdown-tree";

type OnTick = (task: number, isDone: boolean) => void;

interface Ticking {
  tasks: Node[];
  onTick?: OnTick;
}

export function Pieces({ pieces }: { pieces: Piece[] }) {
  return (
    <>
      {pieces.map((piece) =>
        piece.class ? <span class={piece.class}>{piece.text}</span> : piece.text,
      )}
    </>
  );
}

export function OutsideLink({ href, children }: { href: string; children: ComponentChildren }) {
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return <span>{children}</span>;
  return (
    <a href={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

function CodeBlock({ code, language }: { code: string; language: string }) {
  const lines = useMemo(() => highlight(code.trimEnd(), language), [code, language]);
  return <pre>{lines.map((pieces) => [<Pieces pieces={pieces} />, "\n"])}</pre>;
}

function Task({ item, ticking }: { item: Node; ticking: Ticking }) {
  const { done = false, text = "", owner } = taskIn(item) ?? {};
  const number = ticking.tasks.indexOf(item) + 1;
  const words = parseMarkdown(text)[0]?.children ?? [];
  const tick = (event: MouseEvent) => {
    event.preventDefault(); // The box shows what the daemon says.
    if (!isRepeated(event)) ticking.onTick?.(number, !done);
  };
  return (
    <li class={done ? "task done" : "task"}>
      <div class="task-line">
        <input
          type="checkbox"
          checked={done}
          aria-label={text || `Task ${number}`}
          disabled={!number || !ticking.onTick}
          onClick={tick}
        />
        <span>{draw(words, ticking)}</span>
        {owner && <span class={owner === "you" ? "chip attention" : "chip"}>{owner}</span>}
      </div>
      {draw(item.children.slice(1), ticking)}
    </li>
  );
}

function drawNode(node: Node, ticking: Ticking): ComponentChildren {
  const { token } = node;
  if (taskIn(node)) return <Task item={node} ticking={ticking} />;
  const inside = draw(node.children, ticking);
  switch (token.type) {
    case "text":
      return token.content;
    case "inline":
      return inside;
    case "code_inline":
      return <code>{token.content}</code>;
    case "fence":
    case "code_block":
      return <CodeBlock code={token.content} language={token.info.trim()} />;
    case "link_open":
      return <OutsideLink href={token.attrGet("href") ?? ""}>{inside}</OutsideLink>;
    case "image": // Loading it would tell its host that the card was read.
      return <OutsideLink href={token.attrGet("src") ?? ""}>[image: {inside}]</OutsideLink>;
    case "heading_open": // Below the card's title, which is an h2.
      return h(token.tag <= "h2" ? "h3" : "h4", null, inside);
    case "ordered_list_open":
      return <ol start={Number(token.attrGet("start") ?? 1)}>{inside}</ol>;
    default:
      return token.hidden || !token.tag ? inside : h(token.tag, null, inside);
  }
}

function draw(nodes: Node[], ticking: Ticking): ComponentChildren[] {
  return nodes.map((node) => drawNode(node, ticking));
}

export function Markdown({ text, onTick }: { text: string; onTick?: OnTick }) {
  const nodes = useMemo(() => parseMarkdown(text), [text]);
  return <div class="prose">{draw(nodes, { tasks: countedTasks(nodes), onTick })}</div>;
}
