import MarkdownIt, { type Token } from "markdown-it";

export interface Node {
  token: Token;
  children: Node[];
}

const parser = new MarkdownIt({ html: false, linkify: true, breaks: true });
parser.linkify.set({ fuzzyLink: false }); // Or "cart.py" would be a site in Paraguay.

/** markdown-it gives a flat list, in which tokens open and close. */
function nest(tokens: Token[]): Node[] {
  const top: Node[] = [];
  const open = [top];
  for (const token of tokens) {
    if (token.nesting === -1) {
      open.pop();
      continue;
    }
    const node = { token, children: nest(token.children ?? []) };
    open.at(-1)?.push(node);
    if (token.nesting === 1) open.push(node.children);
  }
  return top;
}

export function parseMarkdown(text: string): Node[] {
  return nest(parser.parse(text, {}));
}

const checkbox = /^\[([ xX])\](\s+|$)/;
const ownerTag = /\((you|grid)\)/i;

interface Task {
  done: boolean;
  text: string;
  /** Whose step it is, on a guided card. */
  owner?: string;
}

/** Of a list item that starts with a checkbox. */
export function taskIn(item: Node): Task | undefined {
  if (item.token.type !== "list_item_open") return undefined;
  const source = item.children[0]?.children[0]?.token.content ?? "";
  const mark = checkbox.exec(source);
  if (!mark) return undefined;
  const text = source.slice(mark[0].length).replace(ownerTag, "").trim();
  return { done: mark[1] !== " ", text, owner: ownerTag.exec(source)?.[1]?.toLowerCase() };
}

/** A box in a nested list or a quotation is no task. */
function tasksUnder(nodes: Node[]): Node[] {
  return nodes.flatMap((node) => node.children.filter(taskIn));
}

function lastSection(nodes: Node[], title: string): Node[] {
  const isTitled = ({ token, children }: Node) =>
    token.tag === "h2" && children[0]?.token.content.toLowerCase() === title;
  const start = nodes.findLastIndex(isTitled);
  const rest = start < 0 ? [] : nodes.slice(start + 1);
  const end = rest.findIndex(({ token }) => token.tag === "h2");
  return end < 0 ? rest : rest.slice(0, end);
}

/** The items that `tick` counts: those of the last "## Tasks" or "## Steps" that has any. */
export function countedTasks(nodes: Node[]): Node[] {
  const lists = ["tasks", "steps"].map((title) => tasksUnder(lastSection(nodes, title)));
  const firstLine = (tasks: Node[]) => tasks[0]?.token.map?.[0] ?? -1;
  return lists.reduce((a, b) => (firstLine(b) > firstLine(a) ? b : a));
}

/** Tasks count from 1. */
export function taskText(body: string, task: number): string | undefined {
  const item = countedTasks(parseMarkdown(body))[task - 1];
  return item && taskIn(item)?.text;
}
