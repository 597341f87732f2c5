import { Mode } from "../../generated/schema";
import { Radios } from "../ui/controls";

const modes: Record<Mode, [name: string, says: string]> = {
  autopilot: ["Autopilot", "Delivers by itself, and stops only if it must"],
  guided: ["Guided", "Stops after each wave, and for your review"],
  "hands-on": ["Hands-on", "Also for the plan, and for each decision"],
};

function draw(mode: Mode) {
  return (
    <>
      <strong>{modes[mode][0]}</strong>
      <small>{modes[mode][1]}</small>
    </>
  );
}

export function ModeTiles(props: { value: Mode | undefined; onPick: (mode: Mode) => void }) {
  return <Radios label="Mode" look="tiles" options={Mode} draw={draw} {...props} />;
}
