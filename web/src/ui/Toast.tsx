import { useEffect } from "preact/hooks";
import { notice } from "../state/notices";

const SHOWN_MS = 10_000;

export function Toast() {
  const shown = notice.value;
  const dismiss = () => (notice.value = undefined);
  useEffect(() => {
    const timer = setTimeout(dismiss, SHOWN_MS);
    return () => clearTimeout(timer);
  }, [shown]);
  if (!shown) return null;
  const undo = () => {
    shown.undo?.();
    dismiss();
  };
  return (
    <div class="toast" role="alert">
      <span>{shown.message}</span>
      {shown.undo ? <button onClick={undo}>Undo</button> : <button onClick={dismiss}>Dismiss</button>}
    </div>
  );
}
