// @ts-check
// Copies each `#region` that docs/apollo.md references into the code block after the reference. With
// --check, fails if any block differs.
import { readFileSync, writeFileSync } from "node:fs";
import process from "node:process";
import { URL } from "node:url";

const repositoryRoot = new URL("../../", import.meta.url);
const documentUrl = new URL("docs/apollo.md", repositoryRoot);

/** @type {(file: string, name: string) => string} */
function readRegion(file, name) {
  const pattern = new RegExp(`^( *)(?:// #|# #)region ${name}\\n([^]*?)^ *(?:// #|# #)endregion`, "m");
  const [, indent, code] = pattern.exec(readFileSync(new URL(file, repositoryRoot), "utf8")) ?? [];
  if (!code) throw new Error(`${file} has no region ${name}`);
  return code.replace(new RegExp(`^${indent ?? ""}`, "gm"), "");
}

/** @type {(block: string, opening: string, file: string, name: string) => string} */
const replaceCodeBlock = (_, opening, file, name) => `${opening}${readRegion(file, name)}\`\`\``;

const currentText = readFileSync(documentUrl, "utf8");
const updatedText = currentText.replace(/(<!-- (\S+)#(\S+) -->\s+```\w+\n)[^]*?```/g, replaceCodeBlock);
if (!process.argv.includes("--check")) writeFileSync(documentUrl, updatedText);
else if (updatedText !== currentText) throw new Error("docs/apollo.md is stale: run 'npm run snippets' in web.");
