import { createTheme } from "@mantine/core";
import { t } from "./kit";

/** The console's overrides of the shared theme. */
export const theme = createTheme({
  cursorType: "pointer",
  components: {
    Textarea: { defaultProps: { autosize: true, minRows: 2, maxRows: 12 } },
    InputWrapper: { defaultProps: { inputWrapperOrder: ["label", "input", "error", "description"] } },
    InputClearButton: { defaultProps: { "aria-label": t("Clear", "清除") } },
    Notification: { defaultProps: { closeButtonProps: { "aria-label": t("Dismiss", "关闭") } } },
    // A yellow title has too little contrast with its background.
    Alert: { styles: { title: { color: "var(--mantine-color-text)" } } },
    Modal: {
      defaultProps: { closeButtonProps: { "aria-label": t("Close", "关闭") } },
      styles: { title: { fontWeight: 700, fontSize: "1.125rem", overflowWrap: "anywhere" } },
    },
  },
});
