import { Button, Group, Stack } from "@mantine/core";
import { useState, type ComponentProps, type ReactNode } from "react";
import { t } from "../kit";
import { GiftEditor, isEmptyGift, type GiftValues } from "./GiftEditor";

type RewardInputProps<Values> = ComponentProps<typeof GiftEditor<Values>> & {
  gift: GiftValues;
  /** The inputs that are always shown, including that of the gift's points. */
  children: ReactNode;
};

/** A gift that is usually only points. Its other parts are collapsed while they are empty. */
export function RewardInput<Values>({ gift, children, ...editorProps }: RewardInputProps<Values>) {
  const [isExpanded, setIsExpanded] = useState(false);
  if (!isExpanded && !isEmptyGift({ ...gift, points: 0 })) setIsExpanded(true);
  return (
    <Stack gap="xs" flex={1}>
      <Group gap="xs" align="end">
        {children}
        {!isExpanded && (
          <Button variant="subtle" size="xs" onClick={() => setIsExpanded(true)}>
            {t("Give more", "添加其他奖励")}
          </Button>
        )}
      </Group>
      {isExpanded && <GiftEditor {...editorProps} omitPoints />}
    </Stack>
  );
}
