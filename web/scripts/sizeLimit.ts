import { gzipSync } from "node:zlib";
import type { Plugin, Rolldown } from "vite";

const maxPageBytes = 200_000;
/** The limit on what one section adds to the member page. */
const maxSectionBytes = 50_000;

/** The dynamic imports that a guest's phone never loads, or only when the guest asks to verify a result. */
const exemptModules = [
  "/board/projector/index.ts",
  "/board/HostTools.tsx",
  "/join/verifyReceiptAt.ts",
  "/sdk/src/wheel/checkSpin.ts",
];

/** Matches the modules of the package, which the member page loads on demand. */
const sectionPattern = /\/(sdk\/src\/[\w-]+)\//;

/** Returns rootNames and all that they import, except exempt modules and the dynamic imports of sections. */
function collectFiles(bundle: Rolldown.OutputBundle, rootNames: string[]) {
  const getFile = (fileName: string) => {
    const file = bundle[fileName];
    if (!file) throw new Error(`${fileName} is imported, but is not in the bundle`);
    return file;
  };
  const files = new Set(rootNames.map(getFile));
  const sectionChunks = new Map<Rolldown.OutputChunk, string>();
  for (const file of files) {
    if (file.type === "asset") continue;
    const { importedCss = [], importedAssets = [] } = file.viteMetadata ?? {};
    for (const fileName of [...file.imports, ...importedCss, ...importedAssets]) files.add(getFile(fileName));
    for (const chunk of file.dynamicImports.map(getFile).filter((imported) => imported.type === "chunk")) {
      const moduleId = chunk.facadeModuleId ?? chunk.moduleIds.at(-1) ?? "";
      const sectionName = sectionPattern.exec(moduleId)?.[1];
      if (sectionName) sectionChunks.set(chunk, sectionName);
      else if (!exemptModules.some((path) => moduleId.endsWith(path))) files.add(chunk);
    }
  }
  return { files, sectionChunks };
}

/** Logs the gzipped size of files, and fails the build if it exceeds maxBytes. */
function checkSize(
  context: Rolldown.PluginContext,
  name: string,
  files: Rolldown.OutputBundle[string][],
  maxBytes: number,
) {
  const gzippedBytes = files
    .map((file) => gzipSync(file.type === "chunk" ? file.code : file.source).length)
    .reduce((sum, byteCount) => sum + byteCount, 0);
  const report = `${name} loads ${Math.ceil(gzippedBytes / 1000)} KB gzipped (limit ${maxBytes / 1000} KB)`;
  if (gzippedBytes > maxBytes) context.error(report);
  context.info(report);
}

/** Returns a plugin that fails the build if any of pages, or one of its sections, exceeds its gzipped size limit. */
export function createSizeLimitPlugin(pages: string[]): Plugin {
  return {
    name: "page-size-limit",
    writeBundle(_, bundle) {
      for (const page of pages) {
        const entry = Object.values(bundle).find((file) => file.type === "chunk" && file.isEntry && file.name === page);
        if (!entry) this.error(`page ${page} has no entry chunk`);
        const { files: pageFiles, sectionChunks } = collectFiles(bundle, [`${page}/index.html`, entry.fileName]);
        checkSize(this, page, [...pageFiles], maxPageBytes);
        for (const [chunk, name] of sectionChunks) {
          const addedFiles = [...collectFiles(bundle, [chunk.fileName]).files].filter((file) => !pageFiles.has(file));
          checkSize(this, name, addedFiles, maxSectionBytes);
        }
      }
    },
  };
}

/** Returns a plugin that fails the build if a page with one widget would load more than maxPageBytes. */
export function createWidgetSizeLimitPlugin(): Plugin {
  return {
    name: "widget-size-limit",
    writeBundle(_, bundle) {
      const { files: sharedFiles, sectionChunks } = collectFiles(bundle, [
        getEntryChunk(bundle).fileName,
        "widgets.js",
      ]);
      if (sectionChunks.size === 0) this.error("no widget has a chunk of its own");
      for (const [chunk, name] of sectionChunks) {
        const files = new Set([...sharedFiles, ...collectFiles(bundle, [chunk.fileName]).files]);
        checkSize(this, `the widget of ${name}`, [...files], maxPageBytes);
      }
    },
  };
}

/** Returns the entry chunk of a bundle that has one. */
export function getEntryChunk(bundle: Rolldown.OutputBundle) {
  const entry = Object.values(bundle).find((file) => file.type === "chunk" && file.isEntry);
  if (entry?.type !== "chunk") throw new Error("the bundle has no entry chunk");
  return entry;
}
