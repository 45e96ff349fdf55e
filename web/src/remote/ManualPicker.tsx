import { useQuery } from "@apollo/client/react";
import { Stack, TextInput } from "@mantine/core";
import { useDebouncedState } from "@mantine/hooks";
import { useState } from "react";
import type { HostControls } from "../board/useHostControls";
import { generateRandomKey } from "../shared/token";
import { CandidatesDocument, type CandidatesQuery } from "./generated";
import css from "./Remote.module.css";
import { t } from "./texts";

type Candidate = NonNullable<CandidatesQuery["activity"]>["participants"]["nodes"][number];

/** Selects the winners of a MANUAL activity. */
export function ManualPicker({ activityId, controls }: { activityId: string; controls: HostControls }) {
  const [search, setSearch] = useDebouncedState("", 200);
  const [selected, setSelected] = useState<Candidate[]>([]);
  const [idempotencyKey, setIdempotencyKey] = useState(generateRandomKey);
  const { data, previousData } = useQuery(CandidatesDocument, {
    variables: { activityId, search },
    fetchPolicy: "no-cache",
  });
  const searchResults = (data ?? previousData)?.activity?.participants.nodes ?? [];
  const includesCandidate = (candidates: Candidate[], { id }: Candidate) =>
    candidates.some((candidate) => candidate.id === id);

  function selectCandidates(candidates: Candidate[]) {
    setSelected(candidates);
    setIdempotencyKey(generateRandomKey());
  }
  const toggleCandidate = (candidate: Candidate) =>
    selectCandidates(
      includesCandidate(selected, candidate)
        ? selected.filter(({ id }) => id !== candidate.id)
        : [...selected, candidate],
    );
  async function submitWinners() {
    const participantIds = selected.map(({ id }) => id);
    if (selected.length > 0 && (await controls.rollOrDraw({ participantIds, idempotencyKey }))) selectCandidates([]);
  }
  return (
    <Stack gap="xs">
      <TextInput type="search" label={t.findPerson} size="md" onChange={({ target }) => setSearch(target.value)} />
      {[...selected.filter((candidate) => !includesCandidate(searchResults, candidate)), ...searchResults].map(
        (candidate) => (
          <button
            key={candidate.id}
            className={css.optionButton}
            aria-pressed={includesCandidate(selected, candidate)}
            onClick={() => toggleCandidate(candidate)}
          >
            {candidate.name} <small>{candidate.label}</small>
          </button>
        ),
      )}
      <button
        className={css.drawButton}
        aria-disabled={controls.isPending || !controls.canDraw || selected.length === 0}
        onClick={() => void submitWinners()}
      >
        {t.announce(selected.length)}
      </button>
    </Stack>
  );
}
