// @ts-check
// Makes tsc's declarations valid for any moduleResolution: adds the extension to relative imports, and removes the
// side-effect imports, whose style sheets are not beside them.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const typesDirectory = "dist/types";

for (const name of readdirSync(typesDirectory, { recursive: true, encoding: "utf8" })) {
  if (!name.endsWith(".d.ts")) continue;
  const path = join(typesDirectory, name);
  /** @type {(match: string, prefix: string, specifier: string) => string} */
  const addExtension = (_, prefix, specifier) =>
    `${prefix}"${specifier}${existsSync(join(dirname(path), `${specifier}.d.ts`)) ? "" : "/index"}.js"`;
  const declarations = readFileSync(path, "utf8").replace(/^import "[^"]+";\n/gm, "");
  writeFileSync(path, declarations.replace(/(from |import\()"(\.[^"]*)"/g, addExtension));
}
