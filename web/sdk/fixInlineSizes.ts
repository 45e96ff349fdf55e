import type { Plugin } from "vite";

const scaledRemSource = "`calc(${remValue} * var(--mantine-scale))`";

/** A Vite plugin that makes Mantine's inline styles use pixels, as scopeStyles does for the style sheets. */
export const fixInlineSizes: Plugin = {
  name: "luckyday-fix-inline-sizes",
  transform: {
    filter: { id: /@mantine\/core\/.*\/rem\.mjs$/ },
    handler(code) {
      if (!code.includes(scaledRemSource)) this.error(`Mantine's rem.mjs does not contain ${scaledRemSource}`);
      return code.replace(scaledRemSource, "`${parseFloat(remValue) * 16}px`");
    },
  },
};
