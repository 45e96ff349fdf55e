import { Table } from "@mantine/core";
import { Link } from "wouter";
import { getMemberPath } from "../checkins/memberColumns";
import type { ParticipantDetailsFragment } from "../generated";
import { closeDialogs, commonLabels, openDialog, t, type Action, type StatusLabels } from "../kit";

export const refLabel = t("Id", "编号");
export const excludedStatus: StatusLabels<"EXCLUDED">["EXCLUDED"] = [t("Excluded", "已排除"), "error"];

/** Returns the contacts that a win is sent to: the participant's own, or else those of their member. */
export const getContacts = ({ email, phone, member }: ParticipantDetailsFragment) => ({
  email: email ?? member?.email,
  phone: phone ?? member?.phone,
});

/** Returns the id that the organiser or the guest gave, or undefined if the server generated the ref. */
export const getGivenRef = ({ ref }: { ref: string }) =>
  /^(roster|guest|person|member):|^erased-[0-9a-f]{32}$/.test(ref) ? undefined : ref;

/** Renders text, as a link to the member's page if the participant has a member. */
export function ParticipantLink({
  participant,
  text,
}: {
  participant?: ParticipantDetailsFragment | null;
  text: string;
}) {
  if (!participant?.member) return text;
  return (
    <Link href={getMemberPath(participant.member.id)} onClick={closeDialogs}>
      {text}
    </Link>
  );
}

export function createDetailsAction(participant: ParticipantDetailsFragment): Action {
  const { email, phone } = getContacts(participant);
  const { member } = participant;
  const rows = [
    [refLabel, participant.ref],
    [t("Member", "会员"), member && <ParticipantLink participant={participant} text={member.id} />],
    [commonLabels.email, email],
    [commonLabels.phone, phone],
    [t("Ticket", "票号"), participant.ticket],
  ] as const;
  const renderTable = () => (
    <Table variant="vertical" style={{ overflowWrap: "anywhere" }}>
      <Table.Tbody>
        {rows.map(
          ([label, value]) =>
            value && (
              <Table.Tr key={label}>
                <Table.Th scope="row" w="6rem">
                  {label}
                </Table.Th>
                <Table.Td>{value}</Table.Td>
              </Table.Tr>
            ),
        )}
      </Table.Tbody>
    </Table>
  );
  return {
    label: t("Contacts and ticket", "联系方式与票号"),
    requires: null,
    run: () => openDialog({ title: participant.name }, renderTable),
  };
}
