import { MantineContext, MantineThemeProvider } from "@mantine/core";
import type { CSSProperties, ReactNode } from "react";
import "../../../src/shared/components.css";
import { language } from "../../../src/shared/i18n";
import { theme } from "../../../src/shared/theme";
import "../../../src/shared/tokens.css";
import "./scope.css";

// Replaces MantineProvider, which writes to the document's root element and reads localStorage.
const mantineContext = {
  colorScheme: "light",
  setColorScheme: () => undefined,
  clearColorScheme: () => undefined,
  getRootElement: () => undefined,
  classNamesPrefix: "luckyday",
  cssVariablesSelector: ".luckyday",
  withStaticClasses: false,
} as const;

interface ThemeScopeProps {
  className?: string;
  /** The accent that applies unless the page sets --luckyday-accent. */
  siteAccent?: string;
  children: ReactNode;
}

/** An element that carries the theme, so that its children need no styles from the document. */
export function ThemeScope({ className = "", siteAccent, children }: ThemeScopeProps) {
  return (
    <MantineContext value={mantineContext}>
      <MantineThemeProvider theme={theme} inherit={false}>
        <div
          className={`luckyday ${className}`}
          style={{ "--luckyday-site-accent": siteAccent } as CSSProperties}
          lang={language}
          // A server renders in English.
          suppressHydrationWarning
          data-mantine-color-scheme="light"
          data-respect-reduced-motion
        >
          {children}
        </div>
      </MantineThemeProvider>
    </MantineContext>
  );
}
