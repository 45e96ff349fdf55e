import { ActionIcon, Button, Group, Menu, type ButtonProps } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { Ellipsis } from "lucide-react";
import { useState, type MouseEvent } from "react";
import { useCanAccess, type Requirement } from "./access";
import { formatError } from "./userErrors";
import { t } from "./text";

export interface Action {
  label: string;
  /** The action is hidden from a viewer whom the server would reject. */
  requires: Requirement;
  run: () => unknown;
  danger?: boolean;
}

/** Falsy entries are skipped, so a conditional action is written `condition && action`. */
export type ActionList = (Action | false | null)[];

async function runAndReportError(run: Action["run"]) {
  try {
    await run();
  } catch (error) {
    notifications.show({ message: formatError(error), color: "red", autoClose: false });
  }
}

/** A button that ignores clicks while its action runs, and shows a notification if the action throws. */
export function ActionButton({ label, requires, run, danger, ...buttonProps }: Action & ButtonProps) {
  const [isPending, setIsPending] = useState(false);
  const canAccess = useCanAccess();
  if (!canAccess(requires)) return null;
  const handleClick = (event: MouseEvent) => {
    // By the second click of a double click, this button may have another action or belong to another row.
    if (isPending || event.detail > 1) return;
    setIsPending(true);
    void runAndReportError(run).then(() => setIsPending(false));
  };
  // Uses aria-busy, because a disabled button would lose keyboard focus.
  return (
    <Button
      variant="default"
      color={danger ? "red" : undefined}
      c={danger && !buttonProps.disabled ? "var(--error-color)" : undefined}
      aria-busy={isPending}
      onClick={handleClick}
      {...buttonProps}
    >
      {label}
    </Button>
  );
}

/** Renders the first action as a button, and the rest in an overflow menu. */
export function Actions({ actions, ...buttonProps }: { actions: ActionList } & ButtonProps) {
  const canAccess = useCanAccess();
  const [primaryAction, ...menuActions] = actions
    .filter((action) => !!action)
    .filter(({ requires }) => canAccess(requires));
  return (
    <Group gap={6} wrap="nowrap" justify="end">
      {primaryAction && <ActionButton {...buttonProps} {...primaryAction} />}
      {menuActions.length > 0 && (
        <Menu position="bottom-end" shadow="md" withInitialFocusPlaceholder={false}>
          <Menu.Target>
            <ActionIcon
              variant={buttonProps.size ? "subtle" : "default"}
              size={buttonProps.size ? "md" : "input-sm"}
              aria-label={t("More", "更多")}
            >
              <Ellipsis size={18} />
            </ActionIcon>
          </Menu.Target>
          <Menu.Dropdown>
            {menuActions.map(({ label, run, danger }) => (
              <Menu.Item
                key={label}
                c={danger ? "var(--error-color)" : undefined}
                onClick={() => void runAndReportError(run)}
              >
                {label}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
      )}
    </Group>
  );
}
