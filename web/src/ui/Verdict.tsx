// What the solver has to say of the chosen level.

import { Check, CircleHelp, Play, Timer, X } from "lucide-preact";
import { isBroken, level } from "../state/checking";
import { isPainting } from "../state/painting";
import { frame, showRoute } from "../state/playing";
import { currentResult, type Result, searchLonger, UNSTARTED } from "../state/solving";
import { count, effort } from "../state/wording";
import type { Claim, Route } from "../wasm/puzzlec";
import { Button, Message } from "./widgets";

function show(route: Route): void {
  isPainting.value = false;
  showRoute(route);
}

function describe(result: Result): [headline: string, detail: string, route?: Route] {
  if (result.state === "failed") return ["Not solved", result.message];
  if (result.state === "solving") {
    const progress = `No solution costs less than ${result.bound} · ${count(result.states, "state")}`;
    return ["Solving…", result.states > 0 ? progress : ""];
  }
  const { answer } = result.proof;
  switch (answer.type) {
    case "solved": {
      const moves = count(answer.route.length, "move");
      const cost = answer.cost === answer.route.length ? moves : `cost ${answer.cost} in ${moves}`;
      return [`Shortest solution: ${cost}`, `Proved with ${effort(result.proof)}`, answer.route];
    }
    case "unsolvable":
      return ["Unsolvable", `Proved with ${effort(result.proof)}`];
    case "cut":
      return [
        `Out of ${answer.limit}`,
        `No solution costs less than ${answer.bound} · ${effort(result.proof)}`,
      ];
    case "error":
      return [`Error in line ${answer.problem.line}`, answer.problem.message, answer.route];
  }
}

export function Verdict() {
  const result = currentResult(level.value) ?? UNSTARTED;
  const [headline, detail, route] = isBroken.value
    ? ["The code has an error", "This is the last version that had none."]
    : describe(result);
  const proof = result.state === "done" ? result.proof : undefined;
  const routeLabel = proof?.answer.type === "solved" ? "Show solution" : "Show moves";
  return (
    <section class="verdict" aria-label="Verdict">
      <div class="verdict-main">
        <div>
          <h2>{headline}</h2>
          <p class="muted" title={proof && `${proof.states} states in ${proof.seconds.toFixed(4)} s`}>
            <span>
              <Message text={detail} />
            </span>
            {proof?.claims.map((claim) => !claim.problem && <ClaimChip claim={claim} />)}
          </p>
        </div>
        {result.state === "done" && result.canGoOn && (
          <Button
            icon={Timer}
            label="Search longer"
            look="outlined"
            onClick={() => searchLonger(level.value)}
          />
        )}
        {frame.value && route && route.length > 0 && (
          <Button icon={Play} label={routeLabel} look="outlined" onClick={() => show(route)} />
        )}
      </div>
      {proof?.claims.map(
        ({ text, problem, examples }) =>
          problem && (
            <p class="false-claim">
              <X />
              <span>
                <code>expect {text}</code> fails: <Message text={problem.message} />
              </span>
              {examples.map((example, index) => (
                <button onClick={() => show(example)}>{index === 0 ? "Show" : "Show another"}</button>
              ))}
            </p>
          ),
      )}
    </section>
  );
}

function ClaimChip({ claim: { text, limit } }: { claim: Claim }) {
  return (
    <span class={`claim ${limit ? "warn" : "good"}`} title={limit ? undefined : "This claim holds"}>
      {limit ? <CircleHelp /> : <Check />} expect {text}
      {limit && `: out of ${limit}`}
    </span>
  );
}
