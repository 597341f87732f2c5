import { Section } from "../ui/parts";

export function Drift({ lines }: { lines: string[] }) {
  if (lines.length === 0) return null;
  return (
    <Section
      title="Plan drift"
      aside={<span class="muted small">Since the plan was approved</span>}
    >
      <div class="file drift">
        {lines.map((line) => (
          <div class={line.startsWith("+") ? "line insert" : "line delete"}>
            <code>{line}</code>
          </div>
        ))}
      </div>
    </Section>
  );
}
