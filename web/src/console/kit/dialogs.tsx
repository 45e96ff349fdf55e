import { Stack, Text } from "@mantine/core";
import { randomId } from "@mantine/hooks";
import { modals } from "@mantine/modals";
import { notifications } from "@mantine/notifications";
import type { ReactNode } from "react";
import { Form, type FormProps } from "./Form";

interface DialogOptions {
  title: string;
  text?: string;
  size?: string;
}

export const closeDialogs = () => modals.closeAll();

/** Opens a modal dialog. A click outside does not close it, so input is not lost by accident. */
export function openDialog({ title, text, size }: DialogOptions, renderContent: (close: () => void) => ReactNode) {
  const modalId = randomId();
  const children = (
    <Stack key={modalId}>
      {text && <Text size="sm">{text}</Text>}
      {renderContent(() => modals.close(modalId))}
    </Stack>
  );
  modals.open({ modalId, title, size: size ?? "30rem", children, closeOnClickOutside: false });
}

/** Opens a form in a dialog, which closes when onSubmit succeeds. */
export function openForm<Values extends object>(options: DialogOptions & FormProps<Values>) {
  openDialog(options, (close) => <Form {...options} onDone={close} onCancel={close} />);
}

interface ConfirmationOptions extends DialogOptions {
  submitLabel: string;
  danger?: boolean;
  onSubmit: (values: object, idempotencyKey: string) => Promise<unknown>;
}

/** Opens a confirmation dialog for an irreversible action. */
export function openConfirmation(options: ConfirmationOptions) {
  openForm({ danger: true, ...options, initialValues: {}, renderFields: () => null });
}

/** Shows a success notification, for a change that has no other visible effect. */
export function notifySuccess(message: string) {
  notifications.show({ message, color: "green" });
}
