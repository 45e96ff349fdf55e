import { ActionIcon } from "@mantine/core";
import { useFullscreenDocument, useHotkeys, useIdle } from "@mantine/hooks";
import { Maximize, Minimize } from "lucide-react";
import type { KeyboardEvent, ReactNode } from "react";
import { LanguageSwitch } from "../shared/LanguageSwitch";
import css from "./Board.module.css";
import { t } from "./texts";

/** The board's buttons, hidden from the audience while the pointer is idle. */
export function Toolbar({ children }: { children: ReactNode }) {
  const { toggle, fullscreen } = useFullscreenDocument();
  const isIdle = useIdle(4000, { initialState: false, events: ["pointermove", "pointerdown"] });
  useHotkeys([["f", () => void toggle()]]);
  // The button keeps the focus after a click, and Space is the key for rolling. Enter still activates it.
  const ignoreSpace = (event: KeyboardEvent) => {
    if (fullscreen && event.key === " ") event.preventDefault();
  };
  return (
    <div className={css.toolbar} data-idle={isIdle || undefined}>
      {children}
      <LanguageSwitch color="currentColor" />
      {document.fullscreenEnabled && (
        <ActionIcon
          variant="subtle"
          color="currentColor"
          aria-label={t.fullScreen}
          aria-pressed={fullscreen}
          onClick={(event) => {
            // Otherwise the next key press would show a focus ring, and with it the toolbar, to the audience.
            if (event.detail > 0) event.currentTarget.blur();
            void toggle();
          }}
          onKeyDown={ignoreSpace}
          onKeyUp={ignoreSpace}
        >
          {fullscreen ? <Minimize aria-hidden /> : <Maximize aria-hidden />}
        </ActionIcon>
      )}
    </div>
  );
}
