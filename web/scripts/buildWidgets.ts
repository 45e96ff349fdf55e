import { resolve } from "node:path";
import react from "@vitejs/plugin-react";
import { build, isCSSRequest, type Plugin } from "vite";
import { fixInlineSizes } from "../sdk/fixInlineSizes.ts";
import { scopeStyles } from "../sdk/scopeStyles.ts";
import { createWidgetSizeLimitPlugin, getEntryChunk } from "./sizeLimit.ts";

const sourceDirectory = resolve(import.meta.dirname, "../src/widgets");

// Every widget needs these libraries. By default they are split into a dozen chunks, which compress worse.
const libraryChunkGroup = {
  name: "libraries",
  test: /node_modules.(react|react-dom|scheduler|@apollo.client|rxjs|graphql-ws)[\\/]/,
};

const isImportedCss = (id: string) => isCSSRequest(id) && !id.endsWith("?inline");

/** Puts each CSS file in the chunk that imports it, which adds it to the shadow roots instead of the document. */
const shadowStylesPlugins: Plugin[] = [
  // This runs after Vite has collected a CSS module's class names, and before it extracts the rules to a file.
  { name: "omit-css-files", transform: (_, id) => (isImportedCss(id) ? "" : null) },
  {
    name: "shadow-styles",
    enforce: "post",
    transform(code, id) {
      if (!isImportedCss(id)) return;
      const imports = `import { addStyles as $addStyles } from ${JSON.stringify(`${sourceDirectory}/styles.ts`)};
        import $css from ${JSON.stringify(`${id}?inline`)};`;
      return { code: `${imports}\n${code}\n$addStyles($css);`, moduleSideEffects: true };
    },
  },
];

/** Emits widgets.js, the only file without a content hash. No chunk imports it, so its URL may have any query. */
const scriptPlugin: Plugin = {
  name: "widgets-script",
  generateBundle(_, bundle) {
    const entry = getEntryChunk(bundle);
    const source = [...entry.imports, entry.fileName].map((fileName) => `import "./${fileName}";\n`).join("");
    this.emitFile({ type: "asset", fileName: "widgets.js", source });
  },
};

/** Returns a plugin that builds the widgets after the pages. Their CSS differs, so they share no chunks. */
export function createWidgetsPlugin(): Plugin {
  return {
    name: "widgets",
    async writeBundle({ dir: outDir }) {
      await build({
        configFile: false,
        root: sourceDirectory,
        base: "./",
        resolve: { tsconfigPaths: true },
        plugins: [react(), fixInlineSizes, shadowStylesPlugins, scriptPlugin, createWidgetSizeLimitPlugin()],
        css: { postcss: { plugins: [scopeStyles] } },
        build: {
          outDir,
          assetsDir: "widgets",
          emptyOutDir: false,
          cssCodeSplit: false,
          reportCompressedSize: false,
          rolldownOptions: {
            input: `${sourceDirectory}/main.ts`,
            output: { codeSplitting: { groups: [libraryChunkGroup] } },
            checks: { moduleLevelDirective: false },
          },
        },
      });
    },
  };
}
