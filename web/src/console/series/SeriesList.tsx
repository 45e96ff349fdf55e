import { Link, useLocation } from "wouter";
import { CreateSeriesDocument, SeriesListDocument } from "../generated";
import { commonLabels, DetailText, Page, PagedTable, Panel, StatusBadge, t } from "../kit";
import { formatCondition, formatPrizes, getSeriesStatus, newSeriesLabel, periodLabels, seriesTitle } from "./labels";
import { openCreateSeriesForm } from "./seriesForms";

export default function SeriesList() {
  const [, navigate] = useLocation();
  return (
    <Page
      title={seriesTitle}
      description={t(
        "A draw every day, week or month among the members who signed in often enough. It runs by itself.",
        "每天、每周或每月在签到达标的会员中自动抽奖。",
      )}
      actions={[{ label: newSeriesLabel, requires: CreateSeriesDocument, run: () => openCreateSeriesForm(navigate) }]}
    >
      <Panel>
        <PagedTable
          query={SeriesListDocument}
          variables={{}}
          selectConnection={(data) => data.drawSeriesList}
          emptyText={t(
            "No series yet. Try a monthly draw among those who sign in on 20 days.",
            "还没有定期抽奖。不妨试试：每月签到满 20 天即可参加抽奖。",
          )}
          columns={[
            [commonLabels.name, ({ id, name }) => <Link href={`/series/${id}`}>{name}</Link>],
            [
              commonLabels.time,
              (series) => <DetailText detail={formatCondition(series)}>{periodLabels[series.period]}</DetailText>,
            ],
            [commonLabels.prize, formatPrizes],
            [commonLabels.status, (series) => <StatusBadge status={getSeriesStatus(series)} />],
          ]}
        />
      </Panel>
    </Page>
  );
}
