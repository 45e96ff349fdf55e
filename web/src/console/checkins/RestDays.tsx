import { Group, TextInput } from "@mantine/core";
import { formatRestPeriod, getCancellablePart, groupRestDays, type RestPeriod } from "../../shared/restDays";
import { BookRestDaysDocument, CancelRestDaysDocument, RestDaysDocument } from "../generated";
import {
  Actions,
  addDays,
  commonLabels,
  EmptyState,
  getYear,
  mutateAndRefetch,
  openForm,
  Panel,
  QueryFallback,
  t,
  TwoColumns,
  useUncachedQuery,
} from "../kit";

const bookLabel = t("Book rest days", "预约休息日");
const cancelLabel = t("Cancel rest days", "取消休息日");

/** The booked rest days and the remaining allowance of member id, whose current date is today. */
export function RestDays({ id, today }: { id: string; today: string }) {
  const year = getYear(today);
  const { data, error } = useUncachedQuery(RestDaysDocument, { id, nextYear: year + 1 });
  if (!data?.member || error) return <QueryFallback error={error} />;
  const { restDays, restDaysRemaining, nextYearRemaining } = data.member;
  const tomorrow = addDays(today, 1);

  const openBookingForm = () =>
    openPeriodForm(bookLabel, { from: tomorrow, to: tomorrow }, (period) =>
      mutateAndRefetch(BookRestDaysDocument, { ...period, memberId: id }),
    );
  const openCancellationForm = (initialPeriod: RestPeriod) =>
    openPeriodForm(cancelLabel, initialPeriod, (period) =>
      mutateAndRefetch(CancelRestDaysDocument, { ...period, memberId: id }),
    );

  return (
    <Panel
      title={t("Rest days", "休息日")}
      description={t(
        `${restDaysRemaining} can still be booked in ${year}, and ${nextYearRemaining} in ${year + 1}.`,
        `${year} 年还可预约 ${restDaysRemaining} 天，${year + 1} 年可预约 ${nextYearRemaining} 天。`,
      )}
      actions={[{ label: bookLabel, requires: BookRestDaysDocument, run: openBookingForm }]}
    >
      {restDays.length === 0 && <EmptyState>{t("None is booked.", "没有预约。")}</EmptyState>}
      {groupRestDays(restDays).map((period) => {
        const cancellablePart = getCancellablePart(period, today);
        return (
          <Group key={period.from} justify="space-between">
            {formatRestPeriod(period)}
            <Actions
              size="xs"
              actions={[
                cancellablePart && {
                  label: cancelLabel,
                  requires: CancelRestDaysDocument,
                  run: () => openCancellationForm(cancellablePart),
                },
              ]}
            />
          </Group>
        );
      })}
    </Panel>
  );
}

function openPeriodForm(title: string, initialValues: RestPeriod, onSubmit: (period: RestPeriod) => Promise<unknown>) {
  openForm({
    title,
    initialValues,
    renderFields: ({ getFieldProps }) => (
      <TwoColumns>
        <TextInput type="date" required data-autofocus {...getFieldProps("from", commonLabels.from)} />
        <TextInput type="date" required {...getFieldProps("to", commonLabels.to)} />
      </TwoColumns>
    ),
    submitLabel: title,
    onSubmit,
  });
}
