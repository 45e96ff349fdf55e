import { useMutation, useQuery, useSubscription } from "@apollo/client/react";
import { Badge, Button, Tabs, Text } from "@mantine/core";
import type { MouseEvent } from "react";
import { useConnection } from "../../../src/shared/clientContext";
import { formatDate, formatInstant } from "../../../src/shared/i18n";
import { describeLedgerAmounts } from "../../../src/shared/ledger";
import { formatLedgerNote } from "../../../src/shared/notes";
import { Card, ErrorAlert, ListItem } from "../../../src/shared/PageLayout";
import { revalidateOptions } from "../../../src/shared/refresh";
import { useAction } from "../../../src/shared/useAction";
import { useRetry } from "../../../src/shared/useLiveData";
import {
  InboxDocument,
  InboxUpdatesDocument,
  LedgerDocument,
  MarkInboxReadDocument,
  WinsDocument,
  type MemberFragment,
  type Occasion,
} from "../core/generated";
import { getPagingProps, PagedList } from "../core/PagedList";
import { formatSignedAmount, t } from "../core/texts";

/** The props of an anchor. onClick lets a router open href without a page load. */
export interface RewardsLink {
  href: string;
  onClick?: (event: MouseEvent<HTMLAnchorElement>) => void;
}

/** The ledger, inbox and wins tabs. Each list loads on mount, and remounts when its React key changes. */
export function History({ me, rewardsLink }: { me: MemberFragment; rewardsLink?: RewardsLink }) {
  const { data, error, restart } = useSubscription(InboxUpdatesDocument);
  useRetry(error, restart);
  const unreadCount = data?.inbox.unreadCount ?? 0;
  return (
    <Card>
      <Tabs defaultValue="ledger" keepMounted={false}>
        <Tabs.List grow mb="xs">
          <Tabs.Tab value="ledger">{t.ledger}</Tabs.Tab>
          <Tabs.Tab value="inbox" rightSection={unreadCount > 0 && <Badge size="sm">{unreadCount}</Badge>}>
            {t.inbox}
          </Tabs.Tab>
          <Tabs.Tab value="wins">{t.wins}</Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value="ledger">
          <Ledger key={`${me.balance} ${me.ledgerEntryCount}`} />
        </Tabs.Panel>
        <Tabs.Panel value="inbox">
          <Inbox key={unreadCount} unreadCount={unreadCount} rewardsLink={rewardsLink} />
        </Tabs.Panel>
        <Tabs.Panel value="wins">
          <Wins key={unreadCount} />
        </Tabs.Panel>
      </Tabs>
    </Card>
  );
}

function Ledger() {
  const query = useQuery(LedgerDocument, revalidateOptions);
  return (
    <PagedList {...getPagingProps(query, query.data?.me.ledger)} emptyText={t.noLedger}>
      {(entry) => (
        <ListItem
          key={entry.id}
          title={t.kinds[entry.kind]}
          detail={[
            entry.date ? formatDate(entry.date) : formatInstant(entry.createdAt),
            formatLedgerNote(entry),
            ...describeLedgerAmounts(entry),
          ]
            .filter(Boolean)
            .join(" · ")}
        >
          {entry.amount !== 0 && (
            <Text fw={700} c={entry.amount > 0 ? "var(--success-color)" : undefined}>
              {formatSignedAmount(entry.amount)}
            </Text>
          )}
        </ListItem>
      )}
    </PagedList>
  );
}

function Inbox({ unreadCount, rewardsLink }: { unreadCount: number; rewardsLink?: RewardsLink }) {
  const query = useQuery(InboxDocument, revalidateOptions);
  const [markRead] = useMutation(MarkInboxReadDocument);
  const { runAction, isPending, errorMessage } = useAction();
  return (
    <>
      <PagedList {...getPagingProps(query, query.data?.me.inbox.messages)} emptyText={t.noMessages}>
        {({ id, title, body, url, occasion, createdAt, readAt }) => (
          <ListItem
            key={id}
            title={<MessageTitle occasion={occasion} title={title} url={url} rewardsLink={rewardsLink} />}
            detail={`${body} · ${formatInstant(createdAt)}`}
          >
            {!readAt && <Badge tt="none">{t.unread}</Badge>}
          </ListItem>
        )}
      </PagedList>
      <ErrorAlert>{errorMessage}</ErrorAlert>
      {unreadCount > 0 && (
        <Button
          variant="subtle"
          fullWidth
          loading={isPending}
          onClick={() => void runAction(async () => (await markRead()).data?.markInboxRead)}
        >
          {t.markRead}
        </Button>
      )}
    </>
  );
}

function MessageTitle(props: { occasion: Occasion; title: string; url: string; rewardsLink?: RewardsLink }) {
  const { occasion, title, url, rewardsLink } = props;
  if (occasion === "AWARD" || occasion === "CODE_READY") return rewardsLink ? <a {...rewardsLink}>{title}</a> : title;
  return occasion === "WIN" ? <a href={url}>{title}</a> : title;
}

function Wins() {
  const { server } = useConnection();
  const query = useQuery(WinsDocument, revalidateOptions);
  return (
    <PagedList {...getPagingProps(query, query.data?.me.wins)} emptyText={t.noWins}>
      {({ id, status, prizeName, tierName, activityName, token }) => (
        <ListItem key={id} title={prizeName} detail={`${activityName} · ${tierName}`}>
          <Button component="a" href={`${server}/claim/${token}`} variant={status === "UNCLAIMED" ? "filled" : "light"}>
            {t.claimStatuses[status]}
          </Button>
        </ListItem>
      )}
    </PagedList>
  );
}
