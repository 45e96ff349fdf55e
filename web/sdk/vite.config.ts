import { readdirSync } from "node:fs";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { fixInlineSizes } from "./fixInlineSizes.ts";
import manifest from "./package.json" with { type: "json" };
import { scopeStyles } from "./scopeStyles.ts";

// Each subdirectory of src is a subpath export.
const subpaths = readdirSync("src", { withFileTypes: true }).filter((entry) => entry.isDirectory());
// Everything else is bundled. Mantine is then a private copy, which shares no context with an app's own.
const externalPackages = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });

export default defineConfig({
  logLevel: "warn",
  plugins: [react(), fixInlineSizes],
  css: { postcss: { plugins: [scopeStyles] } },
  build: {
    license: { fileName: "licenses.txt" },
    lib: {
      entry: {
        index: "src/index.ts",
        ...Object.fromEntries(subpaths.map(({ name }) => [name, `src/${name}/index.ts`])),
      },
      formats: ["es"],
      cssFileName: "styles",
    },
    rolldownOptions: {
      external: externalPackages.map((name) => new RegExp(`^${name}(/|$)`)),
      checks: { moduleLevelDirective: false },
      output: { banner: '"use client";', chunkFileNames: "chunks/[name]-[hash].js" },
    },
  },
});
