// Builds the library to WebAssembly, and writes it with its bindings to `src/wasm/`.

import { execFileSync } from "node:child_process";
import path from "node:path";

const TARGET = "wasm32-unknown-unknown";
// Rules are inlined by recursion, and the default stack of 1 MB is too small for the deepest.
const STACK_BYTES = 32 << 20;

const root = path.resolve(import.meta.dirname, "../..");
const targetDirectory = path.resolve(root, process.env.CARGO_TARGET_DIR ?? "target");
const tools = path.join(targetDirectory, "tools");

function run(program: string, ...args: string[]): string {
  return execFileSync(program, args, { cwd: root, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
}

run(
  "cargo",
  ...["rustc", "--locked", "--lib", "--crate-type=cdylib", `--target=${TARGET}`, "--profile=playground"],
  ...["--no-default-features", "--features=playground", "--"],
  ...["-Ctarget-feature=+simd128", `-Clink-arg=-zstack-size=${STACK_BYTES}`],
);

// The generator must have the very version of the crate. Cargo skips this once it is there.
const version = run("cargo", "pkgid", "wasm-bindgen").trim().split("@").at(-1) ?? "";
run(
  "cargo",
  ...["install", "--locked", "--debug", `--root=${tools}`],
  ...[`wasm-bindgen-cli@${version}`, "--bin=wasm-bindgen"],
);

run(
  path.join(tools, "bin/wasm-bindgen"),
  ...["--target=web", "--omit-default-module-path", "--remove-name-section", "--out-dir=web/src/wasm"],
  path.join(targetDirectory, TARGET, "playground/puzzlec.wasm"),
);
