import { useMutation, useQuery } from "@apollo/client/react";
import { Button, Stack, Text, TextInput } from "@mantine/core";
import { useEffect } from "react";
import { getErrorCode } from "../shared/errors";
import { createSubmitHandler } from "../shared/form";
import { Card, ErrorAlert, FallbackPage, PageLayout } from "../shared/PageLayout";
import { useAction } from "../shared/useAction";
import { useLiveData, useRetry } from "../shared/useLiveData";
import {
  EntryUpdatesDocument,
  InvitationDocument,
  InvitationUpdatesDocument,
  JoinDocument,
  type EntryFragment,
  type InvitationDetailsFragment,
} from "./generated";
import { t } from "./texts";
import { Ticket } from "./Ticket";
import { useRevealedEntry } from "./useRevealedEntry";

interface Props {
  joinKey: string;
  deviceKey: string;
  signedIn: boolean;
}

const detailInputProps = {
  REF: { name: "ref", autoComplete: "off" },
  EMAIL: { name: "email", type: "email", autoComplete: "email" },
  PHONE: { name: "phone", type: "tel", autoComplete: "tel" },
};

/** Shows the join form or, once the guest has joined, their ticket and wins. Changes arrive by subscription. */
export function JoinPage(props: Props) {
  const { joinKey, deviceKey } = props;
  const { data, previousData, loading, error, refetch } = useQuery(InvitationDocument, {
    variables: { joinKey, deviceKey },
    notifyOnNetworkStatusChange: false,
  });
  useRetry(getErrorCode(error) === "UNAUTHENTICATED" ? undefined : error, refetch);
  const { data: update, isNotFound, isOffline } = useLiveData(InvitationUpdatesDocument, { joinKey });

  const loaded = data ?? previousData;
  const invitation = update ? update.invitationUpdates : loaded?.invitation;
  const entry = loaded?.invitation?.entry;
  // A replaced link only leads to a ticket.
  if (!loaded || !invitation || isNotFound || (invitation.replaced && !entry))
    return <FallbackPage title={t.title} loading={loading} error={error} notFoundText={t.notFound} />;

  return (
    <PageLayout
      title={invitation.activityName}
      subtitle={invitation.activityDescription}
      isRehearsal={invitation.rehearsal}
      isOffline={isOffline}
    >
      {entry?.subscriptionKey ? (
        <LiveTicket
          key={entry.subscriptionKey}
          subscriptionKey={entry.subscriptionKey}
          initialEntry={entry}
          invitation={invitation}
          onEntryRemoved={refetch}
        />
      ) : (
        <JoinForm {...props} invitation={invitation} />
      )}
    </PageLayout>
  );
}

interface LiveTicketProps {
  subscriptionKey: string;
  initialEntry: EntryFragment;
  invitation: InvitationDetailsFragment;
  /** Called when the entry has been released or erased. */
  onEntryRemoved: () => Promise<unknown>;
}

function LiveTicket({ subscriptionKey, initialEntry, invitation, onEntryRemoved }: LiveTicketProps) {
  const { data, isNotFound } = useLiveData(EntryUpdatesDocument, { subscriptionKey });
  const entry = useRevealedEntry(data?.entryUpdates ?? initialEntry);
  useEffect(() => {
    // JoinPage retries the query if it fails.
    if (isNotFound) onEntryRemoved().catch(() => undefined);
  }, [isNotFound, onEntryRemoved]);
  return !isNotFound && <Ticket entry={entry} invitation={invitation} subscriptionKey={subscriptionKey} />;
}

function JoinForm({ joinKey, deviceKey, signedIn, invitation }: Props & { invitation: InvitationDetailsFragment }) {
  const [joinActivity] = useMutation(JoinDocument, { refetchQueries: [InvitationDocument], awaitRefetchQueries: true });
  const { runAction, isPending, errorMessage } = useAction();

  if (!invitation.open || !(invitation.allowGuests || signedIn)) {
    return (
      <Card>
        <Text>{invitation.open ? t.membersOnly : t.closed}</Text>
      </Card>
    );
  }

  const handleSubmit = createSubmitHandler((getField) => {
    const input = {
      joinKey,
      deviceKey,
      name: getField("name"),
      ref: getField("ref"),
      email: getField("email"),
      phone: getField("phone"),
    };
    return runAction(async () => (await joinActivity({ variables: { input } })).data?.joinActivity);
  });
  return (
    <Card title={t.intro[invitation.mode]}>
      <form onSubmit={handleSubmit}>
        <Stack>
          <TextInput
            name="name"
            label={t.name}
            description={invitation.mode === "ROSTER" && t.rosterHint}
            autoComplete="name"
            required={!signedIn}
            size="md"
          />
          {invitation.asks.map((detail) => (
            <TextInput key={detail} {...detailInputProps[detail]} label={t.details[detail]} required size="md" />
          ))}
          <ErrorAlert>{errorMessage}</ErrorAlert>
          <Button type="submit" size="lg" loading={isPending}>
            {t.join}
          </Button>
        </Stack>
      </form>
    </Card>
  );
}
