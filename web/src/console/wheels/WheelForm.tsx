import { Alert, Button, Grid, Stack, TextInput } from "@mantine/core";
import { useState } from "react";
import { CreateWheelDocument, UpdateWheelDocument, type WheelFragment } from "../generated";
import {
  commonLabels,
  Form,
  IntegerInput,
  mutateAndRefetch,
  notifySuccess,
  Panel,
  runMutation,
  t,
  TwoColumns,
} from "../kit";
import { SliceEditor } from "./SliceEditor";
import { WheelPreview } from "./WheelPreview";
import { getEditedRevision, toWheelInput, toWheelValues, type WheelFormControls } from "./wheelValues";

export function CreateWheelForm({ onCreated }: { onCreated: (wheelId: string) => void }) {
  return (
    <Form
      requires={CreateWheelDocument}
      initialValues={toWheelValues()}
      renderFields={(form) => <WheelFields form={form} />}
      submitLabel={t("Create", "创建")}
      onSubmit={async (values, idempotencyKey) => {
        const { wheel } = await runMutation(CreateWheelDocument, { ...toWheelInput(values), idempotencyKey });
        if (wheel) onCreated(wheel.id);
      }}
      onDone={() => notifySuccess(t("The wheel was created.", "转盘已创建。"))}
    />
  );
}

/** Sends only the fields that were edited, and slices only with the revision that they were edited from. */
export function EditWheelForm({ wheel }: { wheel: WheelFragment }) {
  const storedValues = toWheelValues(wheel);
  // A save changes the stored revision before it resets the form's.
  const [isSaving, setIsSaving] = useState(false);
  return (
    <Form
      requires={UpdateWheelDocument}
      initialValues={storedValues}
      renderFields={(form) => (
        <>
          <WheelFields form={form} wheel={wheel} />
          {!isSaving && getEditedRevision(form.values.slices) !== wheel.revision && (
            <ConflictAlert onReload={() => form.setValues({ slices: storedValues.slices })} />
          )}
        </>
      )}
      onSubmit={(values, _key, getChanges) => {
        const changes = getChanges(toWheelInput);
        const revision = changes.slices && getEditedRevision(values.slices);
        setIsSaving(true);
        return mutateAndRefetch(UpdateWheelDocument, { ...changes, revision, wheelId: wheel.id }).finally(() =>
          setIsSaving(false),
        );
      }}
      onDone={() => notifySuccess(t("The wheel was saved.", "转盘已保存。"))}
    />
  );
}

function ConflictAlert({ onReload }: { onReload: () => void }) {
  return (
    <Alert color="yellow" title={t("Somebody else has changed the slices", "奖项已被其他人修改")}>
      <Button variant="default" onClick={onReload}>
        {t("Load theirs, and discard my edits to the slices", "载入最新奖项，并放弃我对奖项的修改")}
      </Button>
    </Alert>
  );
}

function WheelFields({ form, wheel }: { form: WheelFormControls; wheel?: WheelFragment }) {
  const { getFieldProps } = form;
  return (
    <Grid>
      <Grid.Col span={{ base: 12, md: 7 }}>
        <Stack>
          <Panel title={t("Price and dates", "价格与日期")}>
            <TwoColumns>
              <TextInput required {...getFieldProps("name", commonLabels.name)} />
              <IntegerInput required min={0} {...getFieldProps("price", t("Price in points", "每次消耗积分"))} />
              <IntegerInput
                required
                min={0}
                {...getFieldProps("freeSpinsPerDay", t("Free spins a day", "每日免费次数"))}
              />
              <IntegerInput
                min={1}
                placeholder={t("No limit", "不限")}
                {...getFieldProps("spinsPerDay", t("Most spins a day", "每日次数上限"))}
              />
              <TextInput type="date" {...getFieldProps("startsOn", commonLabels.from)} />
              <TextInput type="date" {...getFieldProps("endsOn", commonLabels.to)} />
            </TwoColumns>
          </Panel>
          <SliceEditor form={form} storedSlices={wheel?.slices ?? []} />
        </Stack>
      </Grid.Col>
      <Grid.Col span={{ base: 12, md: 5 }}>
        <WheelPreview values={form.values} wheelId={wheel?.id} />
      </Grid.Col>
    </Grid>
  );
}
