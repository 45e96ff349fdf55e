import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import ts from "typescript-eslint";

export default defineConfig(
  { ignores: ["dist", "sdk/dist", "**/generated.ts", "eslint.config.js"] },
  js.configs.recommended,
  ts.configs.strictTypeChecked,
  {
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    },
  },
  { files: ["src/**", "sdk/src/**"], extends: [hooks.configs.flat.recommended] },
  {
    files: ["src/console/**"],
    rules: {
      "no-restricted-imports": [
        "error",
        {
          name: "@mantine/core",
          importNames: ["NumberInput"],
          message: "Use IntegerInput: NumberInput reads 1.5 as 15.",
        },
      ],
    },
  },
  {
    files: ["src/**", "sdk/src/**"],
    ignores: ["src/console/**"],
    rules: {
      "no-restricted-imports": [
        "error",
        {
          patterns: [
            {
              group: ["**/console/**"],
              message: "Only the console may import console code: other pages have a size limit and serve as examples.",
            },
          ],
        },
      ],
    },
  },
);
