import { Group } from "@mantine/core";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import { formatInstant, formatNumber } from "../../shared/i18n";
import { ActivitiesDocument, CreateActivityDocument, type ActivityStatus } from "../generated";
import { commonLabels, DetailText, EnumFilter, Page, PagedTable, Panel, SearchInput, StatusBadge, t } from "../kit";
import { openCreateActivityForm } from "./activityForms";
import { activityStatusLabels, formatSeatsHeld, rehearsalLabel } from "./labels";

export default function Activities() {
  const [search, setSearch] = useState("");
  const [status, setStatus] = useState<ActivityStatus | null>(null);
  const [, navigate] = useLocation();
  return (
    <Page
      title={t("Activities", "抽奖活动")}
      description={t("Prize draws, each with its own people and live board.", "每个活动都有自己的名单和现场大屏。")}
      actions={[
        {
          label: t("New activity", "新建活动"),
          requires: CreateActivityDocument,
          run: () => openCreateActivityForm(navigate),
        },
      ]}
    >
      <Panel>
        <Group gap="xs">
          <SearchInput label={t("Search activities", "搜索活动")} onChange={setSearch} />
          <EnumFilter label={commonLabels.status} labels={activityStatusLabels} onChange={setStatus} />
        </Group>
        <PagedTable
          query={ActivitiesDocument}
          variables={{ search, status }}
          selectConnection={(data) => data.activities}
          isFiltered={!!(search || status)}
          emptyText={t(
            "No activities yet. Start with “New activity”, add its prizes, upload your list of people, and publish it.",
            "还没有活动。点击“新建活动”，添加奖项、上传名单，然后发布。",
          )}
          columns={[
            [
              commonLabels.name,
              (activity) => (
                <DetailText detail={activity.rehearsal && rehearsalLabel}>
                  <Link href={`/activities/${activity.id}`}>{activity.name}</Link>
                </DetailText>
              ),
            ],
            [commonLabels.status, (activity) => <StatusBadge status={activityStatusLabels[activity.status]} />],
            [t("Participants", "参与人数"), (activity) => formatNumber(activity.participantCount)],
            [t("Seats won", "已抽名额"), (activity) => formatSeatsHeld(activity.tiers)],
            [t("Created", "创建时间"), (activity) => formatInstant(activity.createdAt)],
          ]}
        />
      </Panel>
    </Page>
  );
}
