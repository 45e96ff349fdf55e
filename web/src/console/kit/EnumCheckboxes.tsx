import { Checkbox, Group, type CheckboxGroupProps } from "@mantine/core";
import { toSelectOptions } from "./text";

/** A checkbox group that selects any number of an enum's values. */
export function EnumCheckboxes({
  labels,
  ...inputProps
}: { labels: Record<string, string> } & Omit<CheckboxGroupProps, "children">) {
  return (
    <Checkbox.Group {...inputProps}>
      <Group my={6} style={{ gap: "12px 24px" }}>
        {toSelectOptions(labels).map((option) => (
          <Checkbox key={option.value} {...option} />
        ))}
      </Group>
    </Checkbox.Group>
  );
}
