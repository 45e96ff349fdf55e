/**
 * Fixes GraphiQL's accessibility violations under root: unlabelled or unfocusable editors, and buttons nested in tabs.
 */
export function patchAccessibility(root: HTMLElement) {
  const applyPatches = () => {
    for (const input of root.querySelectorAll("textarea:not([aria-label])")) {
      input.ariaLabel = input.closest("[aria-label]")?.ariaLabel ?? "Editor";
    }
    for (const scroller of root.querySelectorAll<HTMLElement>(".CodeMirror-scroll[tabindex='-1']")) {
      scroller.tabIndex = 0;
    }
    // Without the tab roles, this is a plain list of buttons.
    root.querySelector("[role=tablist]")?.removeAttribute("role");
    for (const tab of root.querySelectorAll(".graphiql-tab[aria-selected]")) {
      tab.ariaCurrent = tab.ariaSelected;
      tab.role = tab.ariaSelected = null;
    }
  };
  new MutationObserver(applyPatches).observe(root, {
    subtree: true,
    childList: true,
    attributeFilter: ["aria-selected"],
  });
}
