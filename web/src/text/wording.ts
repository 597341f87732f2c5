// The daemon words its messages for a terminal. These put them in the page's terms.

import { label } from "./format";

/** The commands for which the page has a control, each with the words on that. */
const controls: [RegExp, (match: string[]) => string][] = [
  [/^(resume \d+ --budget|budget set) /, () => "Raise the limit"],
  [/^config set '?allow_hosts'? '?([^\s']+)/, ([, host]) => `Allow ${host}`],
  [/^card move \d+ ([a-z]+)$/, ([, stage]) => `Move to ${label(stage ?? "")}`],
  [/^card edit \d+ --blocked-by ''$/, () => "Remove blocker"],
  [/^card edit \d+ --blocked-by \d+$/, () => "Add a blocker"],
  [/^card edit \d+ --(cadence|trigger) none$/, () => "Change the schedule"],
  [/^card edit \d+$/, () => "Edit"],
  [/^approve \d+ --finding \d+=drop$/, () => "Drop"],
  [/^request-changes \d+ /, () => "Request changes"],
  [/^card choose ATTEMPT$/, () => "Choose attempt"],
  [/^card diff \d+$/, () => "See the changes"],
  [/^card fire \d+$/, () => "Fire now"],
  [/^card start \d+$/, () => "Queue"],
  [/^(card show|status|wait|watch|why) (\d+)$/, ([, , card]) => `Card ${card}`],
  [/^run GOAL$/, () => "New mission"],
  [
    /^(?:card )?(approve|land|promote|recheck|reject|resume|retry|revert|stop) \d+$/,
    ([, verb]) => label(verb ?? ""),
  ],
];

function controlFor(command: string): string | undefined {
  for (const [pattern, wordsOf] of controls) {
    const match = pattern.exec(command);
    if (match) return wordsOf(match);
  }
  return undefined;
}

/** Names the page's control in place of a command, wherever it has one. */
export function withControls(text: string): string {
  return text.replace(
    /(run )?`gridctl ([^`]+)`/g,
    (typed, run: string | undefined, command: string) => {
      const control = controlFor(command);
      return control ? `${run ? "use " : ""}“${control}”` : typed;
    },
  );
}

/** Names a card's headings without their Markdown. */
export function withPlainHeadings(text: string): string {
  return text.replace(/#{2,3} ([A-Z][a-z ]*[a-z])/g, "“$1”");
}
