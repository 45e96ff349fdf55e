import { Button, Group, NativeSelect, Radio, ScrollArea, Stack, Table, Tabs, Text } from "@mantine/core";
import { formatCount, formatNumber } from "../../shared/i18n";
import type {
  MissingParticipantAction,
  RosterChangesFragment,
  RosterCountsFragment,
  RosterMatchInput,
  RosterPersonFragment,
} from "../generated";
import { DetailText, joinParts, t, toSelectOptions } from "../kit";
import { TruncationNote } from "./RosterPreview";

/** The organiser's answers to a preview, as fields of ImportParticipantsInput. */
interface RosterChoices {
  matches: RosterMatchInput[];
  acceptOtherMatches: boolean | null;
  missing: MissingParticipantAction;
}

export const initialChoices: RosterChoices = { matches: [], acceptOtherMatches: null, missing: "KEEP" };

export const isEveryMatchDecided = (changes: RosterChangesFragment, choices: RosterChoices) =>
  choices.acceptOtherMatches !== null || choices.matches.length === changes.proposedMatchCount;

const outcomes = ["added", "updated", "unchanged", "missing"] as const;

const outcomeLabels = {
  added: t("New", "新增"),
  updated: t("Updated", "更新"),
  unchanged: t("Unchanged", "未变"),
  missing: t("Missing from the file", "文件中缺少"),
  erased: t("Left out because their data was erased", "因数据已清除而未导入"),
};

const missingActionLabels: Record<MissingParticipantAction, string> = {
  KEEP: t("Keep them on the list", "保留在名单中"),
  EXCLUDE: t("Exclude them from draws", "排除出奖池"),
  REMOVE: t("Remove them from the list", "从名单中移除"),
};

const missingResultLabels: Record<MissingParticipantAction, string> = {
  KEEP: t("Missing and kept", "缺少但保留"),
  EXCLUDE: t("Missing and excluded", "缺少并已排除"),
  REMOVE: t("Missing and removed", "缺少并已移除"),
};

const formatOutcome = (label: string, count: number) => label + t(": ", "：") + formatNumber(count);

export const formatImportResult = (counts: RosterCountsFragment, missingAction: MissingParticipantAction) =>
  joinParts(
    formatOutcome(outcomeLabels.added, counts.added),
    formatOutcome(outcomeLabels.updated, counts.updated),
    formatOutcome(outcomeLabels.unchanged, counts.unchanged),
    counts.missing > 0 && formatOutcome(missingResultLabels[missingAction], counts.missing),
    counts.erased > 0 && formatOutcome(outcomeLabels.erased, counts.erased),
  );

const formatDetails = ({ email, phone, group }: RosterPersonFragment) => joinParts(email, phone, group);

const getDecision = (choices: RosterChoices, row: number) =>
  choices.matches.find((match) => match.row === row)?.samePerson ?? choices.acceptOtherMatches;

/** Adds the decided matches to the outcomes, because the server's preview counts no proposed match. */
function applyDecisions(changes: RosterChangesFragment, choices: RosterChoices): RosterChangesFragment {
  const { counts, proposedMatches, proposedMatchCount, updatingMatchCount, excludedMatchCount } = changes;
  /** Selects from listed, which are the first of totalCount matches. Only acceptOtherMatches decides the rest. */
  function selectDecided(samePerson: boolean, listed: typeof proposedMatches, totalCount: number) {
    const matches = listed.filter(({ row }) => getDecision(choices, row) === samePerson);
    const unlistedCount = choices.acceptOtherMatches === samePerson ? totalCount - listed.length : 0;
    return { matches, count: matches.length + unlistedCount };
  }
  const added = selectDecided(false, proposedMatches, proposedMatchCount);
  const updated = selectDecided(
    true,
    proposedMatches.filter(({ isUpdate }) => isUpdate),
    updatingMatchCount,
  );
  const unchanged = selectDecided(
    true,
    proposedMatches.filter(({ isUpdate }) => !isUpdate),
    proposedMatchCount - updatingMatchCount,
  );
  const missing = selectDecided(
    false,
    proposedMatches.filter(({ isExcluded }) => !isExcluded),
    proposedMatchCount - excludedMatchCount,
  );
  return {
    ...changes,
    counts: {
      ...counts,
      added: counts.added + added.count,
      updated: counts.updated + updated.count,
      unchanged: counts.unchanged + unchanged.count,
      missing: counts.missing + missing.count,
    },
    added: [...changes.added, ...added.matches.map(({ inFile }) => inFile)],
    updated: [...changes.updated, ...updated.matches.map(({ inFile }) => inFile)],
    unchanged: [...changes.unchanged, ...unchanged.matches.map(({ inFile }) => inFile)],
    missing: [...changes.missing, ...missing.matches.map(({ onList }) => onList)],
  };
}

interface ChoicesProps {
  changes: RosterChangesFragment;
  choices: RosterChoices;
  onChange: (choices: RosterChoices) => void;
}

/** Shows how a roster differs from the activity's list, and collects the organiser's choices. */
export function RosterChanges({ changes, choices, canRemove, onChange }: ChoicesProps & { canRemove: boolean }) {
  const decided = applyDecisions(changes, choices);
  const { counts } = decided;
  const hasRejectedMatch = choices.acceptOtherMatches === false || choices.matches.some((match) => !match.samePerson);
  return (
    <>
      <Tabs
        key={changes.revision}
        defaultValue={counts.missing > 0 ? "missing" : null}
        allowTabDeactivation
        keepMounted={false}
      >
        <Tabs.List>
          {outcomes.map((outcome) => (
            <Tabs.Tab key={outcome} value={outcome}>
              {formatOutcome(outcomeLabels[outcome], counts[outcome])}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {outcomes.map((outcome) => (
          <Tabs.Panel key={outcome} value={outcome} pt="xs">
            <ScrollArea.Autosize mah={140} type="auto" viewportProps={{ tabIndex: 0 }}>
              {decided[outcome].map((person, index) => (
                <Text key={index} size="sm">
                  {joinParts(person.name, formatDetails(person))}
                </Text>
              ))}
            </ScrollArea.Autosize>
            <TruncationNote shownCount={decided[outcome].length} totalCount={counts[outcome]} />
          </Tabs.Panel>
        ))}
      </Tabs>
      {counts.erased > 0 && <Text size="sm">{formatOutcome(outcomeLabels.erased, counts.erased)}</Text>}
      {changes.proposedMatchCount > 0 && <ProposedMatches changes={changes} choices={choices} onChange={onChange} />}
      {(counts.missing > 0 || hasRejectedMatch) && (
        <NativeSelect
          label={t("People missing from the file", "文件中缺少的人")}
          description={
            hasRejectedMatch &&
            t(
              "This includes those on the list whom you marked as different people.",
              "包括你标为“不同的人”的原名单人员。",
            )
          }
          data={toSelectOptions(missingActionLabels).filter(({ value }) => canRemove || value !== "REMOVE")}
          value={choices.missing}
          onChange={(event) => onChange({ ...choices, missing: event.currentTarget.value as MissingParticipantAction })}
        />
      )}
    </>
  );
}

function ProposedMatches({ changes: { proposedMatches, proposedMatchCount }, choices, onChange }: ChoicesProps) {
  const decideMatch = (row: number, samePerson: boolean) =>
    onChange({ ...choices, matches: [...choices.matches.filter((match) => match.row !== row), { row, samePerson }] });
  const decideAll = (samePerson: boolean) => onChange({ ...choices, matches: [], acceptOtherMatches: samePerson });
  return (
    <Stack gap="xs">
      <Group justify="space-between">
        <Text size="sm" fw={600}>
          {t(
            `${formatCount(proposedMatchCount, "row")} may correct somebody on the list. Is it the same person?`,
            `有 ${formatNumber(proposedMatchCount)} 行可能是对名单上人员的更正。是同一人吗？`,
          )}
        </Text>
        {proposedMatchCount > 1 && (
          <Group gap="xs">
            <Button size="xs" variant="default" onClick={() => decideAll(true)}>
              {t("All the same", "全部是同一人")}
            </Button>
            <Button size="xs" variant="default" onClick={() => decideAll(false)}>
              {t("All different", "全部是不同的人")}
            </Button>
          </Group>
        )}
      </Group>
      <Table.ScrollContainer minWidth={0} maxHeight={240} type="native" tabIndex={0}>
        <Table stickyHeader>
          <Table.Thead>
            <Table.Tr>
              <Table.Th>{t("On the list", "名单上")}</Table.Th>
              <Table.Th>{t("In the file", "文件中")}</Table.Th>
              <Table.Th>{t("Answer", "确认")}</Table.Th>
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {proposedMatches.map(({ row, onList, inFile }) => (
              <Table.Tr key={row}>
                {[onList, inFile].map((person, index) => (
                  <Table.Td key={index}>
                    <DetailText detail={formatDetails(person)}>{person.name}</DetailText>
                  </Table.Td>
                ))}
                <Table.Td>
                  <Radio.Group
                    aria-label={inFile.name}
                    value={String(getDecision(choices, row))}
                    onChange={(value) => decideMatch(row, value === "true")}
                  >
                    <Group gap="sm">
                      <Radio value="true" label={t("Same person", "同一人")} />
                      <Radio value="false" label={t("Different people", "不同的人")} />
                    </Group>
                  </Radio.Group>
                </Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Table.ScrollContainer>
      <TruncationNote shownCount={proposedMatches.length} totalCount={proposedMatchCount} />
    </Stack>
  );
}
