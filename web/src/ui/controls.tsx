import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useId } from "preact/hooks";

import type { Kept } from "../state/kept";
import { label as labelOf } from "../text/format";

type ButtonProps = JSX.IntrinsicElements["button"] & {
  icon?: LucideIcon;
  tone?: "primary" | "danger" | "quiet";
  /** Each of several quick clicks counts. */
  repeats?: boolean;
};

/** By the second click of a double click, another button may be under the pointer. */
export function isRepeated(click: MouseEvent): boolean {
  return click.detail > 1;
}

export function Button({ icon: Icon, tone, repeats, onClick, children, ...rest }: ButtonProps) {
  const click = (event: JSX.TargetedMouseEvent<HTMLButtonElement>) => {
    if (isRepeated(event) && !repeats) event.preventDefault();
    else onClick?.(event);
  };
  return (
    <button type="button" class={`button ${tone ?? ""}`} onClick={click} {...rest}>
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

type FieldProps = JSX.IntrinsicElements["input"] & {
  label: string;
  onText: (text: string) => void;
};

/** An input under its label. */
export function Field({ label, onText, ...rest }: FieldProps) {
  return (
    <label class="field">
      {label}
      <input onInput={(event) => onText(event.currentTarget.value)} {...rest} />
    </label>
  );
}

export function DollarField(props: FieldProps) {
  return <Field type="number" inputMode="decimal" min={0.01} step={0.01} {...props} />;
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
  // Until its owner gives it another value it shows the old one, so a refused pick never looks saved.
  const pick = (select: HTMLSelectElement) => {
    const picked = options.find((one) => one === select.value);
    select.value = props.value ?? "";
    props.onPick(picked);
  };
  return (
    <select
      aria-label={props.label}
      class={props.value ? "" : "unset"}
      value={props.value ?? ""}
      disabled={props.disabled}
      onChange={({ currentTarget }) => pick(currentTarget)}
    >
      {props.none !== undefined && <option value="">{props.none}</option>}
      {options.map((option) => (
        <option value={option}>{nameOf(option)}</option>
      ))}
    </select>
  );
}

export function SelectField<T extends string>(props: SelectProps<T>) {
  return (
    <label class="field">
      {props.label}
      <Select {...props} />
    </label>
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
        onChange={({ currentTarget }) => {
          const wanted = currentTarget.checked;
          currentTarget.checked = checked; // As in a Select.
          onToggle(wanted);
        }}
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
