import { Button, Fieldset, Group, Stack } from "@mantine/core";
import { GiftEditor, toGiftValues, type GiftValues } from "../gifts/GiftEditor";
import { IntegerInput, t, type FormControls } from "../kit";

const maxSteps = 31;
const defaultStepDays = 2;

/** One step of a campaign in a form. It is a valid CampaignStepInput as it is. */
export interface StepValues {
  days: number;
  gift: GiftValues;
}

/** The days and the gift of each of a campaign's steps, of which there is at least one. */
export function StepsEditor<Values extends { steps: StepValues[] }>({ form }: { form: FormControls<Values> }) {
  const { steps } = form.values;
  const setSteps = (newSteps: StepValues[]) => form.setValues({ steps: newSteps } as Partial<Values>);
  const addStep = () =>
    setSteps([...steps, { days: Number(steps.at(-1)?.days) + defaultStepDays, gift: toGiftValues({ points: 100 }) }]);
  return (
    <>
      {steps.map((_, index) => (
        <Fieldset
          key={index}
          miw={0}
          variant={steps.length > 1 ? "default" : "unstyled"}
          legend={steps.length > 1 && t(`Step ${index + 1}`, `第 ${index + 1} 阶段`)}
        >
          <Stack gap="xs">
            <IntegerInput required min={1} {...form.getFieldProps(`steps.${index}.days`, t("Days", "天数"))} />
            <GiftEditor form={form} path={`steps.${index}.gift`} />
          </Stack>
        </Fieldset>
      ))}
      <Group gap="xs">
        <Button variant="light" size="xs" disabled={steps.length >= maxSteps} onClick={addStep}>
          {t("Add a step", "添加阶段")}
        </Button>
        {steps.length > 1 && (
          <Button variant="subtle" size="xs" onClick={() => setSteps(steps.slice(0, -1))}>
            {t("Remove the last step", "移除最后一个阶段")}
          </Button>
        )}
      </Group>
    </>
  );
}
