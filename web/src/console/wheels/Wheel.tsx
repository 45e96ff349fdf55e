import { Tabs } from "@mantine/core";
import { useLocation, useParams } from "wouter";
import { WheelDocument } from "../generated";
import { EmptyState, Page, pollIntervalMs, QueryFallback, StatusBadge, t, useSite, useUncachedQuery } from "../kit";
import { CreateWheelForm, EditWheelForm } from "./WheelForm";
import { WheelPeriods, WheelResults } from "./WheelResults";
import { createStatusActions, getWheelStatus, wheelLabels } from "./wheelStatus";

const tabLabels = { edit: t("Set-up", "设置"), results: t("Results", "结果"), periods: t("Rounds", "期次") };

export default function Wheel() {
  const { id, tab = "" } = useParams<{ id: string; tab?: string }>();
  const [, navigate] = useLocation();
  if (id !== "new") return <StoredWheel key={id} id={id} tab={Object.hasOwn(tabLabels, tab) ? tab : "edit"} />;
  return (
    <Page
      title={wheelLabels.newWheel}
      description={t("It is on offer as soon as you create it, within its dates.", "创建后即在设定的日期内开放。")}
    >
      <CreateWheelForm onCreated={(wheelId) => navigate(`/wheels/${wheelId}`, { replace: true })} />
    </Page>
  );
}

function StoredWheel({ id, tab }: { id: string; tab: string }) {
  const { today } = useSite();
  const [, navigate] = useLocation();
  const { data, error } = useUncachedQuery(WheelDocument, { id }, pollIntervalMs);
  if (!data) return <QueryFallback error={error} />;
  const { wheel } = data;
  if (!wheel) return <EmptyState>{t("There is no such wheel.", "转盘不存在。")}</EmptyState>;

  return (
    <Page
      title={wheel.name}
      description={<StatusBadge status={getWheelStatus(wheel, today)} />}
      actions={createStatusActions(wheel)}
    >
      <Tabs value={tab} onChange={(name) => navigate(`/wheels/${id}/${name ?? ""}`)} keepMounted={false}>
        <Tabs.List mb="md">
          {Object.entries(tabLabels).map(([name, label]) => (
            <Tabs.Tab key={name} value={name}>
              {label}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {/* Stays mounted, so that a look at the results does not discard edits. */}
        <Tabs.Panel value="edit" keepMounted>
          <EditWheelForm wheel={wheel} />
        </Tabs.Panel>
        <Tabs.Panel value="results">
          <WheelResults wheel={wheel} />
        </Tabs.Panel>
        <Tabs.Panel value="periods">
          <WheelPeriods wheel={wheel} />
        </Tabs.Panel>
      </Tabs>
    </Page>
  );
}
