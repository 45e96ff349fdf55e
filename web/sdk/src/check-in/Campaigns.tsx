import { Badge, Progress } from "@mantine/core";
import { formatDate } from "../../../src/shared/i18n";
import { Card, ItemList, ListItem } from "../../../src/shared/PageLayout";
import { formatGift } from "../core/formatGift";
import type { CampaignCondition, CampaignFragment } from "../core/generated";
import { t } from "../core/texts";
import css from "./CheckIn.module.css";
import type { Gifts } from "./useGifts";

const formatShortDate = (date: string) => formatDate(date, { month: "short", day: "numeric" });

const formatStep = (condition: CampaignCondition, days: number, gift: Parameters<typeof formatGift>[0]) =>
  `${t.conditions[condition](days)} · ${formatGift(gift)}`;

/** A campaign whose last step is out of reach still shows its days if an earlier step was, or can be, reached. */
function formatStatus({
  status,
  days,
  steps,
  campaign,
}: Pick<CampaignFragment, "status" | "days" | "steps" | "campaign">) {
  const hasEarlierStep = status === "MISSED" && steps.some((step) => step.status !== "MISSED");
  return status === "IN_PROGRESS" || hasEarlierStep ? `${days} / ${campaign.days}` : t.campaignStatuses[status];
}

/** Each campaign's condition and gift, with the member's progress. */
export function Campaigns({ campaigns, gifts }: { campaigns: CampaignFragment[]; gifts: Gifts }) {
  if (campaigns.length === 0) return null;
  return (
    <Card title={t.campaigns}>
      <ItemList>
        {campaigns.map(({ id, status, days, steps, campaign }) => (
          <ListItem
            key={id}
            title={campaign.title}
            detail={
              <>
                <div>{campaign.description}</div>
                <div>
                  {formatShortDate(campaign.startsOn)} – {formatShortDate(campaign.endsOn)}
                  {steps.length === 0 &&
                    ` · ${formatStep(campaign.condition, campaign.days, gifts.findCampaignGift(id) ?? campaign.gift)}`}
                </div>
                <div>{campaign.makeUpsCount ? t.makeUpsCount : t.makeUpsDoNotCount}</div>
                <Progress aria-label={campaign.title} value={(100 * days) / campaign.days} mt={6} radius="xl" />
                {steps.length > 0 && <Steps steps={steps} campaign={campaign} />}
              </>
            }
          >
            <Badge variant="light" size="lg" tt="none">
              {formatStatus({ status, days, steps, campaign })}
            </Badge>
          </ListItem>
        ))}
      </ItemList>
    </Card>
  );
}

function Steps({ steps, campaign }: Pick<CampaignFragment, "steps" | "campaign">) {
  return (
    <ol className={css.steps} aria-label={campaign.title}>
      {steps.map(({ step, status }) => (
        <li key={step.id} data-status={status}>
          {formatStep(campaign.condition, step.days, step.gift)}
          {(status === "QUALIFIED" || status === "MISSED") && <b>{t.campaignStatuses[status]}</b>}
        </li>
      ))}
    </ol>
  );
}
