import { Button } from "@mantine/core";
import { language, switchLanguage } from "./i18n";

/** A button that switches to the other language, labelled in that language. */
export function LanguageSwitch({ color }: { color?: string }) {
  return (
    <Button
      variant="subtle"
      size="compact-sm"
      color={color}
      lang={language === "en" ? "zh-CN" : "en"}
      onClick={switchLanguage}
    >
      {language === "en" ? "中文" : "English"}
    </Button>
  );
}
