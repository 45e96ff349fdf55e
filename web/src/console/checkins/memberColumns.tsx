import { Group } from "@mantine/core";
import { Link } from "wouter";
import { formatNumber } from "../../shared/i18n";
import type { MemberRowFragment } from "../generated";
import { commonLabels, DetailText, joinParts, StatusBadge, t, type Column } from "../kit";
import { suspendedLabel } from "./suspension";

/** The id goes in the query string because it may contain slashes and dots. */
export const getMemberPath = (id: string) => `/members/view?id=${encodeURIComponent(id)}`;

/** Links to a member's page. */
export function MemberLink({ id, displayName }: Pick<MemberRowFragment, "id" | "displayName">) {
  return (
    <DetailText detail={displayName && id}>
      <Link href={getMemberPath(id)}>{displayName ?? id}</Link>
    </DetailText>
  );
}

export const memberColumns: Column<MemberRowFragment>[] = [
  [
    t("Member", "会员"),
    (member) => (
      <Group gap="xs">
        <MemberLink {...member} />
        {member.suspended && <StatusBadge status={[suspendedLabel, "error"]} />}
      </Group>
    ),
  ],
  [commonLabels.contact, (member) => joinParts(member.email, member.phone)],
  [t("Streak", "连签天数"), (member) => formatNumber(member.streak.current)],
  [commonLabels.points, (member) => formatNumber(member.balance)],
];
