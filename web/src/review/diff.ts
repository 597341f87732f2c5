// Git's unified diff, as files of numbered lines.

import parse, { type Change, type Chunk } from "parse-diff";

export interface Line {
  kind: "insert" | "delete" | "normal";
  text: string;
  before?: number;
  after?: number;
  /** How it ends, where that may be all that sets it apart from another. */
  ending?: "No newline at the end" | "CRLF";
}

export interface Hunk {
  header: string;
  lines: Line[];
}

export interface FileDiff {
  path: string;
  formerPath?: string;
  state: "new" | "deleted" | "changed";
  /** What happened to it, beyond its lines. */
  notes: string[];
  isBinary: boolean;
  hunks: Hunk[];
  added: number;
  removed: number;
  /** Changes when the file's content does. */
  revision: string;
}

function lineOf(change: Change): Line {
  const text = change.content.slice(1);
  if (change.type === "normal")
    return { kind: "normal", text, before: change.ln1, after: change.ln2 };
  return change.type === "add"
    ? { kind: "insert", text, after: change.ln }
    : { kind: "delete", text, before: change.ln };
}

function hunkOf({ content, changes }: Chunk): Hunk {
  const lines: Line[] = [];
  for (const change of changes) {
    const last = lines.at(-1);
    if (last && change.content.startsWith("\\")) last.ending = "No newline at the end";
    else lines.push(lineOf(change));
  }
  const crlf = lines.filter(({ text }) => text.endsWith("\r"));
  if (lines.some(({ text, ending }) => !ending && !text.endsWith("\r"))) {
    for (const line of crlf) line.ending ??= "CRLF";
  }
  return { header: content, lines };
}

const escapes: Record<string, number> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 };

/** Git writes an unusual path as a C string, with its bytes in octal. */
function unquoted(path: string): string {
  if (!path.startsWith('"')) return path;
  const parts = path.slice(1, -1).matchAll(/\\([0-7]{3})|\\(.)|[^\\]+/g);
  const bytes = [...parts].flatMap(([text, octal, letter]) => {
    if (octal) return [parseInt(octal, 8)];
    return letter ? [escapes[letter] ?? letter.charCodeAt(0)] : [...new TextEncoder().encode(text)];
  });
  return new TextDecoder().decode(new Uint8Array(bytes));
}

const kinds: Record<string, string> = { "120000": "link", "160000": "submodule" };

/** The lines between "diff --git" and the first hunk. */
class Header {
  private readonly lines: string[];

  constructor(section: string) {
    this.lines = (section.split("\n@@ ", 1)[0] ?? "").split("\n");
  }

  field(name: string): string | undefined {
    return this.lines.find((line) => line.startsWith(`${name} `))?.slice(name.length + 1);
  }

  /** Unless the file was renamed, the first line is "a/PATH b/PATH". */
  path(): string {
    const renamed = this.field("rename to");
    const both = this.lines[0] ?? "";
    return renamed ? unquoted(renamed) : unquoted(both.slice((both.length + 1) / 2)).slice(2);
  }

  state(): FileDiff["state"] {
    if (this.field("new file mode")) return "new";
    return this.field("deleted file mode") ? "deleted" : "changed";
  }

  /** "link" or "submodule". Nothing for a plain file. */
  kind(): string | undefined {
    const mode = this.field("new file mode") ?? this.field("deleted file mode");
    return kinds[mode ?? this.field("index")?.split(" ")[1] ?? ""];
  }

  modeChange(): string | undefined {
    const mode = this.field("new mode");
    return mode && (mode.endsWith("755") ? "now executable" : "no longer executable");
  }
}

function fileOf(section: string, header: Header): FileDiff {
  const [parsed] = parse(section.slice(section.indexOf("\n") + 1));
  const renamed = header.field("rename from");
  const formerPath = renamed && unquoted(renamed);
  const state = header.state();
  const notes = [
    state !== "changed" && state,
    header.kind(),
    formerPath && `was ${formerPath}`,
    header.modeChange(),
  ];
  return {
    path: header.path(),
    formerPath,
    state,
    notes: notes.filter((note) => typeof note === "string"),
    isBinary: header.field("Binary files") !== undefined,
    hunks: parsed?.chunks.map(hunkOf) ?? [],
    added: parsed?.additions ?? 0,
    removed: parsed?.deletions ?? 0,
    revision: header.field("index")?.split("..")[1] ?? "unchanged",
  };
}

/** Git shows a file that has become a link, or the reverse, as one deleted and one new. */
function joined(deleted: FileDiff, created: FileDiff, kind = "file"): FileDiff {
  return {
    ...created,
    state: "changed",
    notes: [`now a ${kind}`],
    isBinary: deleted.isBinary || created.isBinary,
    hunks: [...deleted.hunks, ...created.hunks],
    removed: deleted.removed,
  };
}

export function parseDiff(text: string): FileDiff[] {
  const files = new Map<string, FileDiff>();
  for (const section of `\n${text}`.split("\ndiff --git ").slice(1)) {
    const header = new Header(section);
    const file = fileOf(section, header);
    const earlier = files.get(file.path);
    files.set(file.path, earlier ? joined(earlier, file, header.kind()) : file);
  }
  return [...files.values()];
}

export function linesOf(file: FileDiff): Line[] {
  return file.hunks.flatMap(({ lines }) => lines);
}

/** The file that is at the path, or else was. */
export function fileAt(files: FileDiff[], path: string | null | undefined): FileDiff | undefined {
  return (
    files.find((file) => file.path === path) ??
    files.find((file) => path && file.formerPath === path)
  );
}
