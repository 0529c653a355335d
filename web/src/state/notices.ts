import { signal } from "@preact/signals";
import { describeFailure, Stopped } from "../engine/engine";

export interface Notice {
  message: string;
  undo?: () => void;
}

export const notice = signal<Notice>();

export function notify(message: string, undo?: () => void): void {
  notice.value = { message, undo };
}

/** For a call to an engine that went wrong. One that was stopped is no news. */
export function reportFailure(error: unknown): undefined {
  if (!(error instanceof Stopped)) notify(describeFailure(error));
}
