import { Button, Group, TextInput } from "@mantine/core";
import { FlaskConical } from "lucide-react";
import { formatInstant } from "../shared/i18n";
import { SetClockDocument } from "./generated";
import {
  ActionButton,
  closeDialogs,
  millisecondsPerDay,
  mutateAndRefetch,
  openForm,
  t,
  toInstant,
  toLocalTime,
  useSite,
} from "./kit";

/** A sandbox's time, and the way to move it. */
export function Clock() {
  const { now } = useSite();

  const resetClock = async () => {
    await mutateAndRefetch(SetClockDocument, { now: null });
    closeDialogs();
  };
  const openClockForm = () =>
    openForm({
      title: t("Move the clock", "调整时钟"),
      text: t(
        "This is a sandbox. Its calendar stops at the time that you set, so you can try out streaks, campaigns and deadlines.",
        "这是沙盒。日历会停在你设定的时刻，方便试验连签、活动和截止时间。",
      ),
      initialValues: { now: toLocalTime(now) },
      renderFields: ({ getFieldProps, setValues }) => (
        <>
          <TextInput type="datetime-local" required {...getFieldProps("now", t("Time", "时间"))} />
          <Group gap="xs">
            <Button
              variant="default"
              onClick={() => setValues({ now: toLocalTime(Date.parse(now) + millisecondsPerDay) })}
            >
              {t("A day later", "一天后")}
            </Button>
            <ActionButton label={t("Back to real time", "恢复真实时间")} requires={SetClockDocument} run={resetClock} />
          </Group>
        </>
      ),
      submitLabel: t("Set the clock", "设定时钟"),
      onSubmit: (values) => mutateAndRefetch(SetClockDocument, { now: toInstant(values.now) }),
    });

  return (
    <Button
      variant="light"
      size="compact-sm"
      leftSection={<FlaskConical size={16} />}
      onClick={openClockForm}
      title={t("Move the sandbox's clock", "调整沙盒时钟")}
    >
      {formatInstant(now)}
    </Button>
  );
}
