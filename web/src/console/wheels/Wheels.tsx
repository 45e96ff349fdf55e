import { Link, useLocation } from "wouter";
import { formatNumber } from "../../shared/i18n";
import { CreateWheelDocument, WheelsDocument } from "../generated";
import {
  commonLabels,
  DetailText,
  formatDateRange,
  joinParts,
  Page,
  PagedTable,
  Panel,
  StatusBadge,
  t,
  useSite,
} from "../kit";
import { createStatusActions, formatPayout, getWheelStatus, wheelLabels } from "./wheelStatus";

export default function Wheels() {
  const { today } = useSite();
  const [, navigate] = useLocation();
  return (
    <Page
      title={t("Wheels", "转盘")}
      description={t(
        "Members spin for points or for free, and can check afterwards that each spin was fair.",
        "会员可用积分或免费次数抽奖，事后可验证每次抽奖是否公平。",
      )}
      actions={[{ label: wheelLabels.newWheel, requires: CreateWheelDocument, run: () => navigate("/wheels/new") }]}
    >
      <Panel>
        <PagedTable
          query={WheelsDocument}
          variables={{}}
          selectConnection={(data) => data.wheels}
          emptyText={t(
            "No wheels yet. One free spin a day is a good reason to come back.",
            "还没有转盘。每天一次免费抽奖，是会员常来的好理由。",
          )}
          columns={[
            [
              commonLabels.name,
              ({ id, name, startsOn, endsOn }) => (
                <DetailText detail={(startsOn ?? endsOn) && formatDateRange(startsOn, endsOn)}>
                  <Link href={`/wheels/${id}`}>{name}</Link>
                </DetailText>
              ),
            ],
            [
              wheelLabels.price,
              ({ price, freeSpinsPerDay: count }) => (
                <DetailText detail={count > 0 && t(`${count} free a day`, `每天免费 ${count} 次`)}>
                  {formatNumber(price)}
                </DetailText>
              ),
            ],
            [wheelLabels.expectedPayout, ({ expectedPayout }) => formatPayout(expectedPayout)],
            [wheelLabels.spins, ({ results }) => formatNumber(results.spinCount)],
            [
              wheelLabels.remainingStock,
              ({ slices }) =>
                joinParts(
                  ...slices.map(
                    ({ label, remainingStock }) =>
                      remainingStock !== null && `${label} × ${formatNumber(remainingStock)}`,
                  ),
                ),
            ],
            [commonLabels.status, (wheel) => <StatusBadge status={getWheelStatus(wheel, today)} />],
          ]}
          actions={createStatusActions}
        />
      </Panel>
    </Page>
  );
}
