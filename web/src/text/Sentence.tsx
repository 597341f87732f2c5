import { capital } from "./format";
import { withControls, withPlainHeadings } from "./wording";

/** One of the daemon's messages, with what it puts in backticks set as code. */
export function Sentence({ text }: { text: string }) {
  const parts = capital(withPlainHeadings(withControls(text))).split("`");
  return <>{parts.map((part, index) => (index % 2 === 1 ? <code>{part}</code> : part))}</>;
}
