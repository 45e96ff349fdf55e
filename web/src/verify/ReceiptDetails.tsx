import { Stack, Text } from "@mantine/core";
import { Card, ItemList, ListItem } from "../shared/PageLayout";
import { formatDrawReason } from "../shared/notes";
import type { ChainRecord, Manifest, Receipt } from "./receipt";
import { t } from "./texts";
import css from "./Verify.module.css";

const getManifests = ({ records }: Receipt) => records.filter((record) => record.kind === "DRAW");

/** Returns the 1-based position of drawId among the receipt's draws, which is how the page identifies a draw. */
const getDrawNumber = (receipt: Receipt, drawId: string) =>
  getManifests(receipt).findIndex((manifest) => manifest.draw === drawId) + 1;

/** The draws that ticket entered, and its wins, forfeits and reinstatements. */
export function TicketHistory({ receipt, ticket }: { receipt: Receipt; ticket: string }) {
  const weightByPoolHash = new Map(
    receipt.pools.map((pool) => [pool.hash, pool.weights[pool.tickets.indexOf(ticket)]]),
  );
  const manifests = getManifests(receipt);
  const entryWeights = manifests.flatMap(({ pool }) => weightByPoolHash.get(pool) ?? []);
  if (entryWeights.length === 0) return <Text fw={600}>{manifests.length > 0 ? t.ticketMissing : t.nothingDrawn}</Text>;

  const wonDrawIds = new Set(manifests.filter(({ winners }) => winners?.includes(ticket)).map(({ draw }) => draw));
  const events = receipt.records.flatMap((record) => {
    if (record.kind === "DRAW" && wonDrawIds.has(record.draw)) return t.ticketWon(getDrawNumber(receipt, record.draw));
    if (record.kind === "VOID" && wonDrawIds.has(record.draw)) return t.voided(getDrawNumber(receipt, record.draw));
    if (record.kind === "FORFEIT" && record.ticket === ticket)
      return t.ticketForfeited(getDrawNumber(receipt, record.draw));
    if (record.kind === "REINSTATE" && record.ticket === ticket) return t.ticketReinstated;
    return [];
  });
  return (
    <Stack gap={4}>
      <Text>{t.ticketEntered(entryWeights.length, manifests.length, [...new Set(entryWeights)].join(" / "))}</Text>
      {(events.length > 0 ? events : [t.ticketLost]).map((event, index) => (
        <Text key={index} fw={600}>
          {event}
        </Text>
      ))}
    </Stack>
  );
}

/** A description of every record, and the trust assumptions of the draw methods used. */
export function RecordList({ receipt }: { receipt: Receipt }) {
  const methods = new Set(getManifests(receipt).map(({ method }) => method));
  return (
    <>
      <Card title={t.records}>
        <ItemList>
          {receipt.records.map((record, index) => (
            <ListItem key={index} {...formatRecord(receipt, record)}>
              <Text size="sm" c="dimmed">
                #{index + 1}
              </Text>
            </ListItem>
          ))}
        </ItemList>
        <Text size="sm" c="dimmed">
          {t.endsWith} <code>{receipt.head}</code>
        </Text>
      </Card>
      <Card title={t.limits}>
        <Stack gap="xs">
          {[...methods].map((method) => (
            <Text key={method}>{t.trustAssumptions[method]}</Text>
          ))}
          <Text>{t.limitations}</Text>
        </Stack>
      </Card>
    </>
  );
}

function formatRecord(receipt: Receipt, record: ChainRecord) {
  switch (record.kind) {
    case "RULES":
    case "RESTORE":
      return {
        title: t[record.kind],
        detail: `${t.methods[record.method]} · ${t.winsPerPerson(record.winsPerPerson)}`,
      };
    case "DRAW": {
      const entryCount = receipt.pools.find(({ hash }) => hash === record.pool)?.tickets.length ?? 0;
      return {
        title: t.drawSummary(getDrawNumber(receipt, record.draw), record.count, entryCount),
        detail: <DrawDetail manifest={record} />,
      };
    }
    case "FORFEIT":
      return {
        title: t.forfeited(getDrawNumber(receipt, record.draw)),
        detail: formatDrawReason(record.reason) ?? t.reasonErased,
      };
    case "VOID":
      return {
        title: t.voided(getDrawNumber(receipt, record.draw)),
        detail: formatDrawReason(record.reason) ?? t.reasonErased,
      };
    case "REINSTATE":
      return { title: t.reinstated };
  }
}

function DrawDetail({ manifest }: { manifest: Manifest }) {
  return (
    <>
      {manifest.method === "DRAND" ? t.round(manifest.round) : t.methods[manifest.method]}
      {manifest.bonus && ` · ${t.bonus}`}
      {manifest.winners ? (
        <details className={css.tickets}>
          <summary>{t.winningTickets}</summary>
          <pre>{manifest.winners.join("\n")}</pre>
        </details>
      ) : (
        ` · ${t.winnersPending}`
      )}
    </>
  );
}
