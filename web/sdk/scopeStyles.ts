import type { Node, Plugin, Rule } from "postcss";

const pixelsPerRem = 16;

/** Matches a selector that starts with an attribute of the .luckyday element itself. */
const rootAttributePattern = /^(:where\()?\[data-(mantine-color-scheme|respect-reduced-motion)/;

function hasAncestor({ parent }: Node, isMatch: (ancestor: Node & { name?: string }) => boolean): boolean {
  return parent !== undefined && (isMatch(parent) || hasAncestor(parent, isMatch));
}

function scopeRule(rule: Rule) {
  if (hasAncestor(rule, ({ type, name }) => type === "rule" || name === "keyframes")) return;
  // The layer's rules get no extra specificity, so the others still override them.
  const scope = hasAncestor(rule, ({ name }) => name === "layer") ? ":where(.luckyday)" : ".luckyday";
  rule.selectors = rule.selectors.map((selector) =>
    selector.includes(".luckyday") ? selector : `${scope}${rootAttributePattern.test(selector) ? "" : " "}${selector}`,
  );
}

/**
 * A PostCSS plugin that prepares the styles for another site's page. It confines every rule to .luckyday elements,
 * removes cascade layers, which would lose to any of the site's rules, and makes sizes independent of its root font.
 */
export const scopeStyles: Plugin = {
  postcssPlugin: "luckyday-scope-styles",
  OnceExit(root) {
    root.walkRules(scopeRule);
    root.walkAtRules("layer", (layer) => void layer.replaceWith(layer.nodes ?? []));
    const convertRem = (text: string) =>
      text.replace(/(\d*\.?\d+)rem\b/g, (_, size: string) => `${Number(size) * pixelsPerRem}px`);
    root.walkDecls((declaration) => void (declaration.value = convertRem(declaration.value)));
    root.walkAtRules("container", (container) => void (container.params = convertRem(container.params)));
  },
};
