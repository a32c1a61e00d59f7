import react from "@vitejs/plugin-react";
import type { Plugin } from "vite";
import { defineConfig } from "vitest/config";

// A build empties dist, and go:embed needs the committed file that keeps the folder.
const keepDist: Plugin = {
  name: "keep-dist",
  generateBundle() {
    this.emitFile({ type: "asset", fileName: ".keep", source: "" });
  },
};

const hub = { target: process.env.ORGHUB_URL ?? "http://127.0.0.1:7789", changeOrigin: true };

export default defineConfig({
  base: "/orgx/live/",
  plugins: [react(), keepDist],
  // About 250 KB once gzipped, which is the budget for the first load.
  build: { chunkSizeWarningLimit: 780 },
  server: {
    proxy: { "^/orgx/(api|session)": { ...hub, headers: { Origin: hub.target } } },
  },
  test: { include: ["src/**/*.test.{ts,tsx}"] },
});
