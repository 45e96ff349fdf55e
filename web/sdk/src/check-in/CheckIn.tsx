import { Stack } from "@mantine/core";
import { Suspense } from "react";
import { createLazySection, SectionFallback } from "../../../src/shared/lazySection";
import type { MemberFragment } from "../core/generated";
import { useMember } from "../core/useMember";
import { withScope } from "../core/withScope";
import { Calendar } from "./Calendar";
import { Campaigns } from "./Campaigns";
import css from "./CheckIn.module.css";
import { History, type RewardsLink } from "./History";
import { RestDays } from "./RestDays";
import { Streak } from "./Streak";
import { Tasks } from "./Tasks";
import { useGifts } from "./useGifts";

const Multipliers = createLazySection(() => import("./Multipliers"));

export interface CheckInProps {
  /** The link to where the app shows Rewards. Without it, an inbox message about a reward is not a link. */
  rewardsLink?: RewardsLink;
}

/** The streak and sign-in button, the calendar, campaigns, tasks and history. It has two columns if they fit. */
export const CheckIn = withScope(function CheckIn(props: CheckInProps) {
  const { member, error } = useMember();
  return member ? <Cards me={member} {...props} /> : <SectionFallback error={error} />;
});

function Cards({ me, rewardsLink }: CheckInProps & { me: MemberFragment }) {
  const gifts = useGifts();
  return (
    <div className={css.columns}>
      <Stack>
        <Streak key={me.today} me={me} gifts={gifts} />
        <Suspense>{me.multipliers.length > 0 && <Multipliers />}</Suspense>
        <Calendar me={me} />
        <RestDays me={me} />
      </Stack>
      <Stack>
        <Campaigns campaigns={me.campaigns} gifts={gifts} />
        <Tasks tasks={me.tasks} gifts={gifts} />
        <History me={me} rewardsLink={rewardsLink} />
      </Stack>
    </div>
  );
}
