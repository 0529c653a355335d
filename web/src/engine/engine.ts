import { type Remote, wrap } from "comlink";
import wasmUrl from "../wasm/puzzlec_bg.wasm?url";
import type { Library } from "./worker";

const compiled = WebAssembly.compileStreaming(fetch(wasmUrl));

/** What a call fails with if its engine is stopped first. */
export class Stopped extends Error {}

/** A worker that runs the library. It starts when it is needed, and stopping it ends any search at once. */
export class Engine {
  #running?: { worker: Worker; ready: Promise<{ library: Remote<Library> }> };
  readonly #waiting = new Set<(reason: Error) => void>();

  get isBusy(): boolean {
    return this.#waiting.size > 0;
  }

  /** Requests are answered in order. */
  call<T>(request: (library: Remote<Library>) => T): Promise<Awaited<T>> {
    const { ready } = (this.#running ??= this.#start());
    return new Promise((resolve, reject) => {
      this.#waiting.add(reject);
      ready
        .then(({ library }) => Promise.resolve(request(library)))
        .then(
          (answer) => {
            this.#waiting.delete(reject);
            resolve(answer);
          },
          (error: unknown) => {
            // After a panic, the library's memory cannot be trusted.
            if (this.#waiting.has(reject)) this.stop(error instanceof Error ? error : Error(String(error)));
          },
        );
    });
  }

  stop(reason: Error = new Stopped()): void {
    this.#running?.worker.terminate();
    this.#running = undefined;
    this.#waiting.forEach((reject) => reject(reason));
    this.#waiting.clear();
  }

  #start() {
    const worker = new Worker(new URL("worker.ts", import.meta.url), { type: "module" });
    worker.addEventListener("error", () => {
      if (this.#running?.worker === worker) this.stop(Error("its worker did not load"));
    });
    const library = wrap<Library>(worker);
    return { worker, ready: compiled.then((module) => library.start(module)).then(() => ({ library })) };
  }
}

export function describeFailure(error: unknown): string {
  return `The engine failed: ${error instanceof Error ? error.message : String(error)}`;
}
