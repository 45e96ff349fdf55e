import { Alert, Group, Stack, Tabs } from "@mantine/core";
import { Link, useLocation, useParams } from "wouter";
import {
  ActivityDocument,
  CloseActivityDocument,
  CopyActivityDocument,
  DeleteActivityDocument,
  PublishActivityDocument,
  UpdateActivityDocument,
  WinsDocument,
  type ActivityFragment,
} from "../generated";
import {
  EmptyState,
  joinParts,
  Page,
  pollIntervalMs,
  QueryFallback,
  StatList,
  StatusBadge,
  t,
  useCanAccess,
  useUncachedQuery,
} from "../kit";
import { SeriesNotice } from "../series/SeriesNotice";
import {
  confirmClose,
  confirmDelete,
  confirmPublish,
  openCopyActivityForm,
  openEditActivityForm,
} from "./activityForms";
import { Board } from "./Board";
import { Draws } from "./Draws";
import { Joining } from "./Joining";
import { activityStatusLabels, formatSeatsHeld, methodLabels, rehearsalLabel } from "./labels";
import { Participants } from "./Participants";
import { Tiers } from "./Tiers";
import { Winners } from "./Winners";

const allTabs = [
  { name: "tiers", label: t("Tiers", "奖项"), Content: Tiers },
  { name: "participants", label: t("Participants", "名单"), Content: Participants },
  { name: "joining", label: t("Joining", "报名"), Content: Joining },
  { name: "board", label: t("Board", "大屏"), Content: Board },
  { name: "draws", label: t("Draws", "抽奖"), Content: Draws },
  { name: "winners", label: t("Winners", "中奖者"), Content: Winners, requires: WinsDocument },
];

export default function Activity() {
  const { id, tab: requestedTab } = useParams<{ id: string; tab?: string }>();
  const canAccess = useCanAccess();
  const tabs = allTabs.filter(({ requires }) => canAccess(requires ?? null));
  const tab = tabs.find(({ name }) => name === requestedTab)?.name ?? "tiers";
  const [, navigate] = useLocation();
  const { data, error } = useUncachedQuery(ActivityDocument, { id }, pollIntervalMs);
  if (data?.activity === null) return <EmptyState>{t("There is no such activity.", "活动不存在。")}</EmptyState>;
  if (data?.activity.id !== id) return <QueryFallback error={error} />;

  const { activity } = data;
  const isClosed = activity.status === "CLOSED";
  return (
    <Page
      title={activity.name}
      description={
        <Group gap="xs">
          <StatusBadge status={activityStatusLabels[activity.status]} />
          {joinParts(activity.rehearsal && rehearsalLabel, methodLabels[activity.method])}
        </Group>
      }
      actions={[
        activity.status === "DRAFT" && {
          label: t("Publish", "发布"),
          requires: PublishActivityDocument,
          run: () => confirmPublish(activity, navigate),
        },
        !isClosed && {
          label: t("Settings", "活动设置"),
          requires: UpdateActivityDocument,
          run: () => openEditActivityForm(activity),
        },
        {
          label: t("Make a copy", "复制活动"),
          requires: CopyActivityDocument,
          run: () => openCopyActivityForm(activity, navigate),
        },
        !isClosed && {
          label: t("Close for good", "结束活动"),
          danger: true,
          requires: CloseActivityDocument,
          run: () => confirmClose(activity),
        },
        (activity.rehearsal || !activity.board) && {
          label: t("Delete", "删除"),
          danger: true,
          requires: DeleteActivityDocument,
          run: () => confirmDelete(activity, navigate),
        },
      ]}
    >
      {error && <QueryFallback error={error} />}
      <StatList
        stats={[
          [t("On the list", "名单人数"), activity.participantCount],
          [t("In the draw", "奖池人数"), activity.headCount],
          [t("Seats won", "已抽名额"), formatSeatsHeld(activity.tiers)],
        ]}
      />
      {activity.seriesPeriod && !isClosed && <SeriesNotice period={activity.seriesPeriod} />}
      <NextStep activity={activity} tab={tab} />
      <Tabs value={tab} onChange={(name) => navigate(`/activities/${id}/${name ?? ""}`)} keepMounted={false}>
        <Tabs.List mb="md">
          {tabs.map(({ name, label }) => (
            <Tabs.Tab key={name} value={name}>
              {label}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {tabs.map(({ name, Content }) => (
          <Tabs.Panel key={name} value={name}>
            <Stack>
              <Content activity={activity} />
            </Stack>
          </Tabs.Panel>
        ))}
      </Tabs>
    </Page>
  );
}

/** Links to the tab of the next required step, unless that tab is already open. */
function NextStep({ activity, tab }: { activity: ActivityFragment; tab: string }) {
  const hasFailedDraw = activity.board?.pendingDraws.some(({ status }) => status === "FAILED");
  const isDraft = activity.status === "DRAFT";
  const step = [
    {
      applies: hasFailedDraw,
      tab: "draws",
      text: t("A draw is stuck. Retry or cancel it.", "有一次抽奖卡住了，请重试或取消。"),
    },
    {
      applies: isDraft && activity.tiers.length === 0,
      tab: "tiers",
      text: t("Next: add what can be won.", "下一步：添加奖项。"),
    },
    {
      applies: isDraft && activity.participantCount === 0 && !activity.joining,
      tab: "participants",
      text: t("Next: add the people.", "下一步：添加名单。"),
    },
  ].find(({ applies }) => applies);
  if (!step || step.tab === tab) return null;
  return (
    <Alert role="status" color={hasFailedDraw ? "red" : undefined} py="xs">
      <Link href={`/activities/${activity.id}/${step.tab}`}>{step.text}</Link>
    </Alert>
  );
}
