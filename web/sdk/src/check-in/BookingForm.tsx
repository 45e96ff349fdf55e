import { useMutation } from "@apollo/client/react";
import { Button, Group, Stack, TextInput } from "@mantine/core";
import { useState } from "react";
import { addDays } from "../../../src/shared/dates";
import { ErrorAlert } from "../../../src/shared/PageLayout";
import { maxDaysAhead, type RestPeriod } from "../../../src/shared/restDays";
import { useAction } from "../../../src/shared/useAction";
import { BookRestDaysDocument } from "../core/generated";
import { t } from "../core/texts";

export default function BookingForm({ today, onClose }: { today: string; onClose: () => void }) {
  const tomorrow = addDays(today, 1);
  const [input, setInput] = useState<RestPeriod>({ from: tomorrow, to: tomorrow });
  const [bookRestDays] = useMutation(BookRestDaysDocument, { variables: { input } });
  const { runAction, isPending, errorMessage } = useAction();
  const submitBooking = async () => {
    if (await runAction(async () => (await bookRestDays()).data?.bookRestDays)) onClose();
  };
  const dateProps = { type: "date", required: true, withAsterisk: false, max: addDays(today, maxDaysAhead) };

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        void submitBooking();
      }}
    >
      <Stack gap="xs">
        <Group grow gap="xs">
          <TextInput
            {...dateProps}
            autoFocus
            label={t.firstDay}
            min={tomorrow}
            value={input.from}
            onChange={({ target: { value } }) => setInput({ from: value, to: value > input.to ? value : input.to })}
          />
          <TextInput
            {...dateProps}
            label={t.lastDay}
            min={input.from}
            value={input.to}
            onChange={({ target: { value } }) => setInput({ ...input, to: value })}
          />
        </Group>
        <ErrorAlert>{errorMessage}</ErrorAlert>
        <Group gap="xs">
          <Button type="submit" loading={isPending}>
            {t.book}
          </Button>
          <Button variant="subtle" onClick={onClose}>
            {t.notNow}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
