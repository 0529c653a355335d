import { defineConfig } from "vite";

export default defineConfig({
  // The site works from any folder of any host.
  base: "./",
  worker: { format: "es" },
  build: { chunkSizeWarningLimit: 600 },
});
