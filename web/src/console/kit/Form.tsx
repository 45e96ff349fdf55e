import { Button, Fieldset, Group, Stack } from "@mantine/core";
import { useForm, type UseFormReturnType } from "@mantine/form";
import { createContext, useEffect, useRef, useState, type ReactNode } from "react";
import { generateRandomKey } from "../../shared/token";
import { useCanAccess, type Requirement } from "./access";
import { isEqual, selectChangedFields } from "./changes";
import { formatError, MutationRejectedError } from "./userErrors";
import { ErrorAlert } from "./layout";
import { t } from "./text";

/** The form state and helpers passed to renderFields. */
export interface FormControls<Values> {
  values: Values;
  setValues: (values: Partial<Values>) => void;
  /**
   * Returns an input's props. If path matches a field of the mutation's input, its user errors appear at that input.
   */
  getFieldProps: (
    path: (keyof Values & string) | `${keyof Values & string}.${string}`,
    label: string,
    description?: string,
  ) => InputProps;
}

type InputProps = ReturnType<UseFormReturnType<Record<string, unknown>>["getInputProps"]> & {
  label: string;
  description?: string;
};

/**
 * Returns the fields that the user changed, after mapping the values with toInput. An edit form sends only these, so
 * that it cannot undo what another user saved after it was opened.
 */
type GetChanges<Values> = <Input extends object = Values & object>(
  toInput?: (values: Values) => Input,
) => Partial<Input>;

/** Registers an input's upload, which resolves to whether it succeeded. A submission waits for it. */
export const TrackUploadContext = createContext<(upload: Promise<boolean>) => void>(() => undefined);

export interface FormProps<Values> {
  /** When these change, so do the inputs that the user has not edited. */
  initialValues: Values;
  renderFields: (form: FormControls<NoInfer<Values>>) => ReactNode;
  /** A retry with unchanged values passes the same idempotencyKey. */
  onSubmit: (
    values: NoInfer<Values>,
    idempotencyKey: string,
    getChanges: GetChanges<NoInfer<Values>>,
  ) => Promise<unknown>;
  submitLabel?: string;
  danger?: boolean;
}

/** A dialog's form was opened by a permitted action. One on a page is read-only unless its requirement is met. */
type FormPlacement = { onCancel: () => void; requires?: never } | { onCancel?: never; requires?: Requirement };

/** The console's form component. It allows one submission at a time, and shows each user error at its input. */
export function Form<Values extends object>(props: FormProps<Values> & FormPlacement & { onDone: () => void }) {
  const canAccess = useCanAccess();
  const [errorMessage, setErrorMessage] = useState<string>();
  const form = useForm({ initialValues: props.initialValues as Record<string, unknown> });
  const values = form.values as Values;

  const pendingUploads = useRef(new Set<Promise<boolean>>());
  const lastAttempt = useRef<{ values: Values; idempotencyKey: string }>(undefined);
  // What the server may hold: the stored values, then those of each submission that got no reply.
  const baselines = useRef([props.initialValues]);

  const loadedValues = useRef(props.initialValues);
  useEffect(() => {
    if (form.submitting || isEqual(loadedValues.current, props.initialValues)) return;
    loadedValues.current = props.initialValues;
    const edits = selectChangedFields(form.getValues() as Values, baselines.current);
    baselines.current = [props.initialValues];
    form.setValues({ ...props.initialValues, ...edits });
  });

  function trackUpload(upload: Promise<boolean>) {
    pendingUploads.current.add(upload);
    void upload.then(() => pendingUploads.current.delete(upload));
  }

  async function submitForm(element: HTMLFormElement) {
    setErrorMessage(undefined);
    if ((await Promise.all(pendingUploads.current)).includes(false) || !element.isConnected) return;
    const submittedValues = form.getValues() as Values;
    if (!lastAttempt.current || !isEqual(lastAttempt.current.values, submittedValues)) {
      lastAttempt.current = { values: submittedValues, idempotencyKey: generateRandomKey() };
    }
    const getChanges: GetChanges<Values> = <Input extends object>(
      toInput = (input: Values) => input as object as Input,
    ) => selectChangedFields(toInput(submittedValues), baselines.current.map(toInput));
    try {
      await props.onSubmit(submittedValues, lastAttempt.current.idempotencyKey, getChanges);
      lastAttempt.current = undefined;
      baselines.current = [submittedValues];
      props.onDone();
    } catch (error) {
      if (!(error instanceof MutationRejectedError)) {
        baselines.current.push(submittedValues);
        setErrorMessage(formatError(error));
        return;
      }
      for (const { field, message } of error.userErrors.toReversed()) {
        const input = findInput(element, field);
        input?.focus();
        if (input?.dataset.path) form.setFieldError(input.dataset.path, message);
        else setErrorMessage(message);
      }
    }
  }

  const getFieldProps: FormControls<Values>["getFieldProps"] = (path, label, description) => ({
    label,
    description,
    ...form.getInputProps(path, { type: typeof form.values[path] === "boolean" ? "checkbox" : "input" }),
  });

  const fields = props.renderFields({ values, setValues: form.setValues, getFieldProps });
  if (!canAccess(props.requires ?? null)) {
    return (
      <Fieldset disabled variant="unstyled" miw={0}>
        <Stack>{fields}</Stack>
      </Fieldset>
    );
  }
  return (
    <form onSubmit={(event) => form.onSubmit(() => submitForm(event.currentTarget))(event)}>
      <Stack>
        <TrackUploadContext value={trackUpload}>{fields}</TrackUploadContext>
        <ErrorAlert>{errorMessage}</ErrorAlert>
        {/* Outside a dialog, the submit button is sticky so that it stays visible. */}
        <Group ml="auto" gap="xs" pos={props.onCancel ? undefined : "sticky"} bottom={16}>
          {props.onCancel && (
            <Button variant="default" onClick={props.onCancel}>
              {t("Cancel", "取消")}
            </Button>
          )}
          <Button type="submit" color={props.danger ? "red.9" : undefined} loading={form.submitting}>
            {props.submitLabel ?? t("Save", "保存")}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}

/**
 * Returns the input for a user error's path. Forms are flatter than GraphQL inputs, so `quantity`
 * matches `tier.quantity`.
 */
function findInput(form: HTMLFormElement, path: string[]) {
  return [path.join("."), ...path.toReversed()]
    .map((name) => form.querySelector<HTMLElement>(`[data-path="${CSS.escape(name)}"]`))
    .find(Boolean);
}

/** Converts the value of an empty input to null. */
export const emptyToNull = <Value,>(value: Value | "") => (value === "" ? null : value);
