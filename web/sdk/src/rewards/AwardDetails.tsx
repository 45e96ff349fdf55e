import { useFragment, useMutation } from "@apollo/client/react";
import { Button, CopyButton, Group, Stack, Text } from "@mantine/core";
import { useState } from "react";
import { DeliveryFields, readDelivery } from "../../../src/shared/DeliveryFields";
import { createSubmitHandler } from "../../../src/shared/form";
import { addWordings } from "../../../src/shared/messages";
import { ErrorAlert } from "../../../src/shared/PageLayout";
import { useAction } from "../../../src/shared/useAction";
import { useEmitEvent } from "../core/events";
import { t as pageTexts } from "../core/texts";
import { AwardFragmentDoc, ClaimAwardDocument, type AwardFragment } from "./generated";
import css from "./Rewards.module.css";
import { t } from "./texts";

addWordings(import.meta.glob("../../../src/shared/messages/{entries,gifts}.json", { eager: true, import: "default" }));

/** What the holder can do with a cached award: copy its code, or claim its goods. */
export function AwardDetails({ awardId }: { awardId: string }) {
  const { data: award, complete } = useFragment({
    fragment: AwardFragmentDoc,
    from: { __typename: "Award", id: awardId },
  });
  if (!complete || award.status === "CANCELLED") return null;
  return (
    <Stack gap="xs" mt="xs">
      {award.prize.description && (
        <Text size="sm" c="dimmed">
          {award.prize.description}
        </Text>
      )}
      {award.code && <CodeField code={award.code} />}
      {award.status === "PENDING" && <Text size="sm">{t.pendingHint}</Text>}
      {award.status === "UNRECORDED" && <Text size="sm">{t.unrecordedHint}</Text>}
      {(award.status === "UNCLAIMED" || award.status === "CLAIMED") && <GoodsClaim award={award} />}
    </Stack>
  );
}

function CodeField({ code }: { code: string }) {
  return (
    <div className={css.code}>
      <code>{code}</code>
      {isSecureContext && (
        <CopyButton value={code}>
          {({ copied, copy }) => (
            <Button size="xs" onClick={copy}>
              {copied ? t.copied : t.copy}
            </Button>
          )}
        </CopyButton>
      )}
    </div>
  );
}

function GoodsClaim({ award: { id, status, delivery } }: { award: AwardFragment }) {
  const [claimAward] = useMutation(ClaimAwardDocument);
  const emitEvent = useEmitEvent();
  const { runAction, isPending, errorMessage } = useAction();
  const [isEditing, setIsEditing] = useState(false);
  const handleSubmit = createSubmitHandler(async (getField) => {
    const input = { awardId: id, delivery: readDelivery(getField) };
    if (!(await runAction(async () => (await claimAward({ variables: { input } })).data?.claimAward))) return;
    setIsEditing(false);
    emitEvent({ type: "awardClaimed", awardId: id });
  });

  if (isEditing) {
    return (
      <form onSubmit={handleSubmit}>
        <Stack gap="sm">
          <DeliveryFields savedDelivery={delivery} />
          <ErrorAlert>{errorMessage}</ErrorAlert>
          <Group gap="xs">
            <Button type="submit" loading={isPending}>
              {t.save}
            </Button>
            <Button variant="subtle" onClick={() => setIsEditing(false)}>
              {pageTexts.notNow}
            </Button>
          </Group>
        </Stack>
      </form>
    );
  }
  if (status === "UNCLAIMED") return <Button onClick={() => setIsEditing(true)}>{t.claim}</Button>;
  return (
    <>
      <Text size="sm">
        {delivery?.address
          ? [delivery.recipient, delivery.phone, delivery.address].filter(Boolean).join(" · ")
          : t.inPerson}
      </Text>
      <Button variant="light" onClick={() => setIsEditing(true)}>
        {t.editDelivery}
      </Button>
    </>
  );
}
