import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useId } from "preact/hooks";

import type { Kept } from "../state/kept";
import { label as labelOf } from "../text/format";

type ButtonProps = JSX.IntrinsicElements["button"] & {
  icon?: LucideIcon;
  tone?: "primary" | "danger" | "quiet";
};

export function Button({ icon: Icon, tone, children, ...rest }: ButtonProps) {
  return (
    <button type="button" class={`button ${tone ?? ""}`} {...rest}>
      {Icon && <Icon size={15} aria-hidden />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { label: string }) {
  return <Button class="button quiet icon" aria-label={label} title={label} {...rest} />;
}

export function Submit(props: ButtonProps) {
  return <Button type="submit" tone="primary" {...props} />;
}

export function submitOnModEnter(event: JSX.TargetedKeyboardEvent<HTMLFormElement>): void {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  event.currentTarget.requestSubmit();
}

type DraftProps = JSX.IntrinsicElements["textarea"] & { label: string; draft: Kept<string> };

export function DraftArea({ label, draft, ...rest }: DraftProps) {
  const keep = (text: string) => (text ? draft.set(text) : draft.clear());
  return (
    <textarea
      aria-label={label}
      value={draft.value}
      onInput={(event) => keep(event.currentTarget.value)}
      {...rest}
    />
  );
}

interface SelectProps<T> {
  label: string;
  value: T | null | undefined;
  options: readonly T[];
  /** The words for choosing none. Without them, one has to be chosen. */
  none?: string;
  nameOf?: (option: T) => string;
  disabled?: boolean;
  onPick: (option: T | undefined) => void;
}

export function Select<T extends string>(props: SelectProps<T>) {
  const { options, nameOf = labelOf } = props;
  return (
    <select
      aria-label={props.label}
      class={props.value ? "" : "unset"}
      value={props.value ?? ""}
      disabled={props.disabled}
      onChange={({ currentTarget }) =>
        props.onPick(options.find((one) => one === currentTarget.value))
      }
    >
      {props.none !== undefined && <option value="">{props.none}</option>}
      {options.map((option) => (
        <option value={option}>{nameOf(option)}</option>
      ))}
    </select>
  );
}

interface CheckProps {
  checked: boolean | undefined;
  disabled?: boolean;
  label?: string;
  onToggle: (checked: boolean) => void;
  children?: ComponentChildren;
}

export function Check({ checked = false, disabled, label, onToggle, children }: CheckProps) {
  return (
    <label class="check">
      <input
        type="checkbox"
        aria-label={label}
        checked={checked}
        disabled={disabled}
        onChange={(event) => onToggle(event.currentTarget.checked)}
      />
      {children}
    </label>
  );
}

interface RadiosProps<T> {
  label: string;
  look: "segments" | "tiles" | "pills";
  value: T | undefined;
  options: readonly T[];
  draw?: (option: T) => ComponentChildren;
  disabled?: boolean;
  onPick: (option: T) => void;
  children?: ComponentChildren;
}

/** A click on the one that is already chosen counts as a pick too. */
export function Radios<T extends string>(props: RadiosProps<T>) {
  const name = useId();
  const { draw = labelOf } = props;
  return (
    <div role="radiogroup" aria-label={props.label} class={`radios ${props.look}`}>
      {props.options.map((option) => (
        <label class={option === props.value ? "option chosen" : "option"} data-value={option}>
          <input
            type="radio"
            name={name}
            checked={option === props.value}
            disabled={props.disabled}
            onClick={() => props.onPick(option)}
          />
          {draw(option)}
        </label>
      ))}
      {props.children}
    </div>
  );
}
