import { readdirSync } from "node:fs";
import { sep } from "node:path";
import type { CodegenConfig } from "@graphql-codegen/cli";

// The .graphql files under each subdirectory of src, sdk/src and tests produce one generated.ts in that subdirectory,
// so that its documents are in its chunk. Every subdirectory of sdk/src can use the fragments of sdk/src/core.
const documentsByDirectory = new Map(
  ["src", "sdk/src", "tests"].flatMap((root) =>
    readdirSync(root, { recursive: true, encoding: "utf8" })
      .filter((file) => file.endsWith(".graphql"))
      .map((file): [string, string[]] => {
        const directory = `${root}/${file.split(sep)[0] ?? ""}`;
        const documents = [`${directory}/**/*.graphql`];
        return [directory, root === "sdk/src" ? ["sdk/src/core/*.graphql", ...documents] : documents];
      }),
  ),
);

export default {
  schema: "../schema/*.graphql",
  // #region config
  config: {
    scalars: { Date: "string", Month: "string", DateTime: "string", Points: "number", Upload: "File" },
    strictScalars: true,
    nonOptionalTypename: true,
    skipTypeNameForRoot: true,
    useTypeImports: true,
  },
  // #endregion
  generates: Object.fromEntries(
    [...documentsByDirectory].map(([directory, documents]) => [
      `${directory}/generated.ts`,
      { documents, plugins: ["typescript-operations", "typed-document-node"] },
    ]),
  ),
  ignoreNoDocuments: true,
} satisfies CodegenConfig;
