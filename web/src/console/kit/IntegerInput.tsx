import { TextInput, type TextInputProps } from "@mantine/core";
import { useEffect, useRef, useState } from "react";
import { formatNumber } from "../../shared/i18n";
import { t } from "./text";

/** An empty string stands for an input that holds no integer. */
type IntegerValue = number | "";

export interface IntegerInputProps extends Omit<TextInputProps, "value" | "onChange" | "min" | "max"> {
  value?: IntegerValue;
  onChange: (value: IntegerValue) => void;
  min?: number;
  max?: number;
}

const maxGraphQLInt = 2 ** 31 - 1;

/** Converts a nullable number to the value of an optional IntegerInput. */
export const toIntegerInputValue = (value?: number | null): IntegerValue => value ?? "";

function parseInteger(text: string): IntegerValue {
  // NFKC converts the full-width digits of a Chinese input method.
  const normalizedText = text.normalize("NFKC").trim();
  return /^[+-]?\d+$/.test(normalizedText) ? Number(normalizedText) : "";
}

function getValidationMessage(text: string, min: number, max: number) {
  const value = parseInteger(text);
  if (value === "") return text && t("Enter a whole number.", "请输入整数。");
  if (value < min) return t(`Enter ${formatNumber(min)} or more.`, `不能小于 ${formatNumber(min)}。`);
  if (value > max) return t(`Enter ${formatNumber(max)} or less.`, `不能大于 ${formatNumber(max)}。`);
  return "";
}

/**
 * The console's only numeric input. It never drops or clamps what was typed: text that is not an integer from min to
 * max shows an error and blocks the form's submission.
 */
export function IntegerInput({
  value = "",
  onChange,
  min = -maxGraphQLInt,
  max = maxGraphQLInt,
  error,
  ...inputProps
}: IntegerInputProps) {
  const inputRef = useRef<HTMLInputElement>(null);
  const [typedText, setTypedText] = useState("");
  const text = parseInteger(typedText) === value ? typedText : String(value);
  const validationMessage = getValidationMessage(text, min, max);
  useEffect(() => inputRef.current?.setCustomValidity(validationMessage), [validationMessage]);
  return (
    <TextInput
      // A phone's numeric keypad has no minus sign.
      inputMode={min < 0 ? "text" : "numeric"}
      autoComplete="off"
      {...inputProps}
      ref={inputRef}
      value={text}
      error={(text !== "-" && validationMessage) || error}
      onChange={({ currentTarget }) => {
        setTypedText(currentTarget.value);
        onChange(parseInteger(currentTarget.value));
      }}
    />
  );
}
