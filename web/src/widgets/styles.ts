const styleSheets: CSSStyleSheet[] = [];
const shadowRoots = new Set<ShadowRoot>();

/** Adds css to every widget's shadow root. The build turns each import of a CSS file into a call of this function. */
export function addStyles(css: string) {
  // Custom properties are inherited through a shadow root, and a page may define --text-color for its own use.
  const privateProperties = new Set(css.match(/(?<=var\()--(?!luckyday-)[\w-]+/g));
  const resets = Array.from(privateProperties, (name) => `${name}:initial;`).join("");
  // A constructed style sheet is parsed once for all widgets, and needs no 'unsafe-inline' in the page's CSP.
  const styleSheet = new CSSStyleSheet();
  styleSheet.replaceSync(`${css} .container{${resets}}`);
  styleSheets.push(styleSheet);
  for (const shadowRoot of shadowRoots) adoptStyles(shadowRoot);
}

/** Applies the current and future styles to shadowRoot, until releaseStyles is called. */
export function adoptStyles(shadowRoot: ShadowRoot) {
  shadowRoots.add(shadowRoot);
  shadowRoot.adoptedStyleSheets = styleSheets;
}

export function releaseStyles(shadowRoot: ShadowRoot) {
  shadowRoots.delete(shadowRoot);
}

// The page's rules outrank :host, so inherited properties are reset one level down, on .container.
addStyles(`
  :host { display: block }
  :host([hidden]) { display: none }
  .container { all: initial; display: block; direction: ltr; visibility: inherit; pointer-events: inherit }
  .failure { margin: 0; padding: 16px; border-radius: 8px; color: #b42318; background: #ffe3e3;
    font: 14px/1.5 var(--luckyday-font-family, system-ui, sans-serif); overflow-wrap: anywhere }
`);
