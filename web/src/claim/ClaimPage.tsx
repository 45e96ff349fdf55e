import { useMutation, useQuery } from "@apollo/client/react";
import { Button, Stack, Text } from "@mantine/core";
import { Gift } from "lucide-react";
import { useState } from "react";
import { DeliveryFields, readDelivery } from "../shared/DeliveryFields";
import { createSubmitHandler } from "../shared/form";
import { formatInstant } from "../shared/i18n";
import { describeLoss } from "../shared/lostWin";
import { Medal } from "../shared/Medal";
import { Card, ErrorAlert, FallbackPage, PageLayout } from "../shared/PageLayout";
import { useAction } from "../shared/useAction";
import { useRetry } from "../shared/useLiveData";
import { ClaimDocument, ClaimPrizeDocument, type ClaimFragment } from "./generated";
import { t } from "./texts";

/** A winner's private page: the prize and the delivery form. */
export function ClaimPage({ token }: { token: string }) {
  const { data, loading, error, refetch } = useQuery(ClaimDocument, {
    variables: { token },
    notifyOnNetworkStatusChange: false,
  });
  useRetry(error, refetch);
  const claim = data?.claim;
  if (!claim) return <FallbackPage title={t.title} loading={loading} error={error} notFoundText={t.notFound} />;

  const { status, prize, loss } = claim;
  return (
    <PageLayout
      title={loss ? claim.winnerName : t.congratulations(claim.winnerName)}
      subtitle={claim.activityName}
      isRehearsal={claim.rehearsal}
    >
      <Card>
        <Stack gap={4} align="center" ta="center">
          {prize.picture ? (
            <img
              src={prize.picture.path}
              alt=""
              style={{ maxWidth: "100%", maxHeight: "12rem", borderRadius: "1rem" }}
            />
          ) : (
            <Medal icon={Gift} gold={!loss} />
          )}
          <Text c="dimmed">{claim.tierName}</Text>
          <Text component="h2" fz="1.5rem" fw={750}>
            {claim.prizeName}
          </Text>
          <Text c="dimmed">{prize.description}</Text>
          <Text
            role="status"
            fw={600}
            c={status === "CLAIMED" || status === "HANDED_OVER" ? "var(--success-color)" : undefined}
          >
            {getStatusText(claim)}
          </Text>
          {loss && <Text c="dimmed">{t.lostHint}</Text>}
        </Stack>
      </Card>
      {(status === "UNCLAIMED" || (status === "CLAIMED" && needsDelivery(claim))) && (
        <ClaimForm token={token} claim={claim} />
      )}
    </PageLayout>
  );
}

function getStatusText({ status, deadline, loss, rehearsal, paid }: ClaimFragment) {
  if (loss) return describeLoss(loss);
  if (status === "UNCLAIMED") return deadline ? t.deadline(formatInstant(deadline)) : t.unclaimed;
  if (paid) return t.paid;
  if (rehearsal) return t.claimedInRehearsal;
  return status === "HANDED_OVER" ? t.handedOver : t.claimed;
}

/** A rehearsal, points and codes have nothing to ship. */
const needsDelivery = ({ rehearsal, prize }: ClaimFragment) =>
  !rehearsal && prize.kind === "GOODS" && prize.points === 0;

/** Claims the prize. */
function ClaimForm({ token, claim }: { token: string; claim: ClaimFragment }) {
  const [claimPrize] = useMutation(ClaimPrizeDocument);
  const { runAction, isPending, errorMessage } = useAction();
  const [isSaved, setIsSaved] = useState(false);

  const handleSubmit = createSubmitHandler(async (getField) => {
    const delivery = needsDelivery(claim) ? readDelivery(getField) : null;
    const payload = await runAction(
      async () => (await claimPrize({ variables: { input: { token, delivery } } })).data?.claimPrize,
    );
    setIsSaved(payload !== undefined);
  });
  return (
    <Card title={needsDelivery(claim) ? t.delivery : undefined}>
      <form onSubmit={handleSubmit} onChange={() => setIsSaved(false)}>
        <Stack gap="sm">
          {needsDelivery(claim) && (
            <DeliveryFields savedDelivery={claim.delivery} defaultRecipient={claim.winnerName} />
          )}
          <ErrorAlert>{errorMessage}</ErrorAlert>
          <Button type="submit" size="lg" loading={isPending}>
            {claim.status === "UNCLAIMED" ? t.claim : isSaved ? t.saved : t.update}
          </Button>
        </Stack>
      </form>
    </Card>
  );
}
