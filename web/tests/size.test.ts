import { expect, test } from "@playwright/test";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";

test("the whole site is under 1.5 MB with gzip", () => {
  const entries = readdirSync(path.join(import.meta.dirname, "../dist"), {
    recursive: true,
    withFileTypes: true,
  });
  const files = entries
    .filter((entry) => entry.isFile())
    .map((file) => path.join(file.parentPath, file.name));
  const bytes = files.reduce((sum, file) => sum + gzipSync(readFileSync(file)).length, 0);
  console.log(`${files.length} files, ${bytes} bytes with gzip`);
  expect(files.filter((file) => file.endsWith(".wasm"))).toHaveLength(1);
  expect(bytes).toBeLessThan(1_500_000);
});
