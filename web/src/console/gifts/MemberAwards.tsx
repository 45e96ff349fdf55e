import { formatInstant } from "../../shared/i18n";
import { MemberAwardsDocument, MemberAwardsWithCodesDocument } from "../generated";
import { commonLabels, DetailText, PagedTable, Panel, StatusBadge, t, useCanAccess } from "../kit";
import { formatSource, awardStatusLabels } from "./labels";

/** The prizes that one member was given, with their codes if the viewer may read them. */
export function MemberAwards({ id }: { id: string }) {
  const canAccess = useCanAccess();
  if (!canAccess("Member.awards")) return null;
  const query: typeof MemberAwardsDocument = canAccess("Award.code")
    ? MemberAwardsWithCodesDocument
    : MemberAwardsDocument;
  return (
    <Panel title={t("Prizes", "获得的奖品")}>
      <PagedTable
        query={query}
        variables={{ id }}
        selectConnection={(data) => data.member?.awards}
        emptyText={t("No prizes yet.", "还没有获得奖品。")}
        columns={[
          [
            commonLabels.prize,
            (award) => <DetailText detail={formatSource(award.source)}>{award.prizeName}</DetailText>,
          ],
          [
            commonLabels.status,
            (award) => (
              <DetailText detail={"code" in award && typeof award.code === "string" && award.code}>
                <StatusBadge status={awardStatusLabels[award.status]} />
              </DetailText>
            ),
          ],
          [commonLabels.time, (award) => formatInstant(award.awardedAt)],
        ]}
      />
    </Panel>
  );
}
