import { NativeSelect, TextInput } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { Search as SearchIcon } from "lucide-react";
import type { StatusVariant } from "./StatusBadge";
import { t } from "./text";

/** A search input that debounces onChange. */
export function SearchInput({ label, onChange }: { label: string; onChange: (debouncedOnChange: string) => void }) {
  const debouncedOnChange = useDebouncedCallback(onChange, 250);
  return (
    <TextInput
      type="search"
      aria-label={label}
      placeholder={label}
      leftSection={<SearchIcon size={16} />}
      flex="1 1 14rem"
      onChange={(event) => debouncedOnChange(event.currentTarget.value.trim())}
    />
  );
}

interface EnumFilterProps<Value extends string> {
  label: string;
  labels: Record<Value, string | [string, StatusVariant]>;
  onChange: (value: NoInfer<Value> | null) => void;
}

/** A select that filters a list by one value of an enum. */
export function EnumFilter<Value extends string>({ label, labels, onChange }: EnumFilterProps<Value>) {
  const values = Object.keys(labels) as Value[];
  return (
    <NativeSelect
      aria-label={label}
      onChange={({ currentTarget }) => onChange(values.find((value) => value === currentTarget.value) ?? null)}
    >
      <option value="">{t(`${label}: any`, `全部${label}`)}</option>
      {values.map((value) => (
        <option key={value} value={value}>
          {typeof labels[value] === "string" ? labels[value] : labels[value][0]}
        </option>
      ))}
    </NativeSelect>
  );
}
