import {
  Cadence,
  Notification,
  Overlap,
  type Schedule,
  Stage,
  Trigger,
} from "../../generated/schema";
import { Field, SelectField } from "../ui/controls";
import { cadences, fires, takesATime, triggers } from "./schedule";

interface Props {
  value: Schedule;
  onChange: (schedule: Schedule) => void;
}

const overlaps: Record<Overlap, string> = {
  skip: "Skip the firing",
  queue: "Queue the firing",
  parallel: "Fire all the same",
};

function ByTheClock({ value, onChange }: Props) {
  return (
    <div class="fields">
      <SelectField
        label="Repeat"
        options={Cadence}
        nameOf={(cadence) => cadences[cadence]}
        value={value.cadence}
        onPick={(cadence = "none") => onChange({ ...value, cadence })}
      />
      {takesATime(value) && (
        <Field
          label="Time of day"
          placeholder="09:00"
          value={value.cadence_at ?? ""}
          onText={(cadence_at) => onChange({ ...value, cadence_at })}
        />
      )}
      {value.cadence === "cron" && (
        <Field
          label="Cron expression"
          placeholder="30 2 * * mon-fri"
          required
          value={value.cadence_cron ?? ""}
          onText={(cadence_cron) => onChange({ ...value, cadence_cron })}
        />
      )}
    </div>
  );
}

function ByOtherCards({ value, onChange }: Props) {
  return (
    <div class="fields">
      <SelectField
        label="Fire when another card"
        options={Trigger}
        nameOf={(trigger) => triggers[trigger]}
        value={value.trigger}
        onPick={(trigger = "none") => onChange({ ...value, trigger })}
      />
      {value.trigger === "stage" && (
        <SelectField
          label="Stage"
          none="Choose…"
          options={Stage}
          value={value.trigger_stage}
          onPick={(stage) => onChange({ ...value, trigger_stage: stage ?? null })}
        />
      )}
      {value.trigger === "notif" && (
        <SelectField
          label="Notification"
          none="Choose…"
          options={Notification}
          value={value.trigger_notif}
          onPick={(kind) => onChange({ ...value, trigger_notif: kind ?? null })}
        />
      )}
    </div>
  );
}

export function ScheduleFields({ value, onChange }: Props) {
  return (
    <div class="stack">
      <ByTheClock value={value} onChange={onChange} />
      <ByOtherCards value={value} onChange={onChange} />
      {fires(value) && (
        <>
          <div class="fields">
            <SelectField
              label="While an earlier run is open"
              options={Overlap}
              nameOf={(overlap) => overlaps[overlap]}
              value={value.on_overlap}
              onPick={(on_overlap = "skip") => onChange({ ...value, on_overlap })}
            />
          </div>
          <p class="muted small">
            Each firing starts a card in autopilot, which delivers its work without asking if the
            checks pass. Times are in the workspace's time zone.
          </p>
        </>
      )}
    </div>
  );
}
