import { useMutation } from "@apollo/client/react";
import { Button, Group, Stack, Text, TextInput } from "@mantine/core";
import { useState } from "react";
import { Card, ErrorAlert } from "../../../src/shared/PageLayout";
import { useAction } from "../../../src/shared/useAction";
import { SetDisplayNameDocument } from "./generated";
import { t } from "./texts";

const maxNameLength = 60;

/**
 * Sets or clears the member's display name. The input follows savedName until it is edited. publicName is what
 * other members see, which differs while the name is one that a token supplied.
 */
export function NameForm({ savedName, publicName }: Record<"savedName" | "publicName", string>) {
  const [draft, setDraft] = useState<string>();
  const [isSaved, setIsSaved] = useState(false);
  const [setDisplayName] = useMutation(SetDisplayNameDocument);
  const { runAction, isPending, errorMessage } = useAction();
  const saveName = async () => {
    const variables = { displayName: draft ?? savedName };
    if (!(await runAction(async () => (await setDisplayName({ variables })).data?.updateProfile))) return;
    setDraft((current) => (current === draft ? undefined : current));
    setIsSaved(true);
  };
  return (
    <Card title={t.nameTitle}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void saveName();
        }}
      >
        <Stack gap="xs">
          <Text size="sm" c="dimmed">
            {publicName === savedName ? t.nameHint : t.maskedNameHint(publicName || t.anonymous)}
          </Text>
          <Group gap="xs" wrap="nowrap">
            <TextInput
              flex={1}
              aria-label={t.nameLabel}
              autoComplete="nickname"
              maxLength={maxNameLength}
              placeholder={t.anonymous}
              value={draft ?? savedName}
              onChange={({ target }) => {
                setDraft(target.value);
                setIsSaved(false);
              }}
            />
            <Button type="submit" loading={isPending}>
              {t.save}
            </Button>
          </Group>
          <ErrorAlert>{errorMessage}</ErrorAlert>
          <Text size="sm" role="status">
            {isSaved && t.saved}
          </Text>
        </Stack>
      </form>
    </Card>
  );
}
