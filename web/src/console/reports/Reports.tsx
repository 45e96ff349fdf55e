import { Stack, Tabs } from "@mantine/core";
import { useState, type ComponentType } from "react";
import { useLocation, useParams } from "wouter";
import { Page, t, useSite } from "../kit";
import { Completion } from "./Completion";
import { Leaderboards } from "./Leaderboards";
import { Points } from "./Points";
import { getDefaultRange, RangeInputs, type ReportRange } from "./range";
import { Rewards } from "./Rewards";
import { SiteLedger } from "./SiteLedger";

interface ReportTab {
  name: string;
  label: string;
  /** The parts of ReportRange that Content reads. */
  uses: "nothing" | "dates" | "periods";
  Content: ComponentType<{ range: ReportRange }>;
}

const tabs: [ReportTab, ...ReportTab[]] = [
  { name: "points", label: t("Points", "积分"), uses: "periods", Content: Points },
  { name: "ledger", label: t("Ledger", "积分明细"), uses: "dates", Content: SiteLedger },
  { name: "completion", label: t("Tasks and campaigns", "任务与活动"), uses: "periods", Content: Completion },
  { name: "rewards", label: t("Shop and wheels", "商城与转盘"), uses: "periods", Content: Rewards },
  { name: "leaderboards", label: t("Streaks and leaderboards", "连签与排行"), uses: "nothing", Content: Leaderboards },
];

export default function Reports() {
  const { today } = useSite();
  const params = useParams<{ tab?: string }>();
  const [, navigate] = useLocation();
  // Until a range is chosen, it follows the site's clock.
  const [chosenRange, setChosenRange] = useState<ReportRange>();
  const range = chosenRange ?? getDefaultRange(today);
  const { name, uses, Content } = tabs.find((tab) => tab.name === params.tab) ?? tabs[0];
  return (
    <Page
      title={t("Reports", "报表")}
      description={t(
        "Where points come from and go, and what members complete. Each date is the member's own.",
        "积分的来源与去向，以及会员的完成情况。日期均按会员当地时间计。",
      )}
    >
      <Tabs value={name} onChange={(value) => navigate(`/reports/${value ?? ""}`)}>
        <Tabs.List mb="md">
          {tabs.map((tab) => (
            <Tabs.Tab key={tab.name} value={tab.name}>
              {tab.label}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Tabs.Panel value={name}>
          <Stack>
            {uses !== "nothing" && (
              <RangeInputs
                key={today}
                today={today}
                initialRange={range}
                hasPeriods={uses === "periods"}
                onChange={setChosenRange}
              />
            )}
            <Content range={range} />
          </Stack>
        </Tabs.Panel>
      </Tabs>
    </Page>
  );
}
