import { defineConfig } from "@playwright/test";
import which from "which";

const PORT = 4179;

export default defineConfig({
  projects: [
    { name: "tests", testMatch: "tests/*.test.ts" },
    { name: "bench", testMatch: "tests/*.bench.ts", timeout: 600_000 },
  ],
  forbidOnly: true,
  workers: 1,
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 30_000 },
  webServer: { command: `vite preview --port ${PORT} --strictPort`, port: PORT },
  use: {
    viewport: { width: 1366, height: 768 },
    // With no Chromium on the path, Playwright looks for its own.
    launchOptions: { executablePath: which.sync("chromium", { nothrow: true }) ?? undefined },
  },
});
