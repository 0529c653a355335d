import { type LucideIcon, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Toast } from "./Toast";

interface ButtonProps {
  icon: LucideIcon;
  label: string;
  onClick: () => void;
  /** With `icon`, the label is only a tooltip. */
  look?: "icon" | "primary" | "outlined";
  disabled?: boolean;
}

export function Button({ icon: Icon, label, look, onClick, disabled }: ButtonProps) {
  return (
    <button
      class={`button ${look ?? ""}`}
      aria-label={label}
      title={look === "icon" ? label : undefined}
      disabled={disabled}
      onClick={onClick}
    >
      <Icon />
      {look !== "icon" && <span>{label}</span>}
    </button>
  );
}

interface SwitchProps {
  label: string;
  choices: [off: string, on: string];
  isOn: boolean;
  onChange: (isOn: boolean) => void;
}

export function Switch({ label, choices, isOn, onChange }: SwitchProps) {
  return (
    <div class="switch" role="group" aria-label={label}>
      {choices.map((choice, index) => (
        <button aria-pressed={isOn === (index === 1)} onClick={() => onChange(index === 1)}>
          {choice}
        </button>
      ))}
    </div>
  );
}

export function Dialog(props: { title: string; onClose: () => void; children: ComponentChildren }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = () => dialog.current?.close();
  return (
    <dialog
      ref={dialog}
      aria-label={props.title}
      onClose={props.onClose}
      onMouseDown={(event) => event.target === dialog.current && close()}
    >
      <div class="dialog-title">
        <h2>{props.title}</h2>
        <Button icon={X} label="Close" look="icon" onClick={close} />
      </div>
      <div class="dialog-body">{props.children}</div>
      <Toast />
    </dialog>
  );
}

/** As an image, an SVG keeps its ids to itself. */
export function SvgImage({ svg }: { svg: string }) {
  return <img src={`data:image/svg+xml,${encodeURIComponent(svg)}`} alt="" draggable={false} />;
}

/** A message of the library's, with what it puts in backticks as code. */
export function Message({ text }: { text: string }) {
  return <>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? <code>{part}</code> : part))}</>;
}

/** Keeps the list's current item in sight, without scrolling the page. */
export function useCurrentInSight<List extends HTMLElement>(current: number) {
  const list = useRef<List>(null);
  useLayoutEffect(() => {
    const item = list.current?.querySelector<HTMLElement>("[aria-current=true]");
    if (!list.current || !item) return;
    const { clientWidth, clientHeight } = list.current;
    const left = item.offsetLeft - (clientWidth - item.offsetWidth) / 2;
    list.current.scrollTo({ left, top: item.offsetTop - (clientHeight - item.offsetHeight) / 2 });
  }, [current]);
  return list;
}
