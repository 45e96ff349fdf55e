import { ApolloProvider, useSubscription } from "@apollo/client/react";
import { QRCodeSVG } from "qrcode.react";
import { createApolloClient } from "../shared/client";
import "../shared/drawWordings";
import { isNetworkError } from "../shared/errors";
import { useRetry } from "../shared/useLiveData";
import css from "./Board.module.css";
import { HostedActivityDocument, type BoardFragment } from "./generated";
import { t } from "./texts";
import { useHostControls } from "./useHostControls";

/** Returns what a board adds for a host. token uses its own client, so that the board survives its expiry. */
export function createHostTools(token: string) {
  const client = createApolloClient({ token, socketOptions: { token, isSecondary: true } });
  return {
    renderJoinCode: (board: BoardFragment) => (
      <ApolloProvider client={client}>
        <JoinQrCode board={board} />
      </ApolloProvider>
    ),
    renderHotkeys: (board: BoardFragment, isRevealing: boolean) => (
      <ApolloProvider client={client}>
        <HostHotkeys board={board} isRevealing={isRevealing} />
      </ApolloProvider>
    ),
  };
}

export type HostTools = ReturnType<typeof createHostTools>;

/** The QR code of the join URL. Reading that URL requires a host token, so a shared board link does not expose it. */
function JoinQrCode({ board }: { board: BoardFragment }) {
  const { data, error, restart } = useSubscription(HostedActivityDocument, {
    variables: { id: board.id },
    fetchPolicy: "no-cache",
    // A scene change remounts this component, and a shared subscription would not repeat its first result.
    context: { queryDeduplication: false },
  });
  // A network error ends the subscription only if the token was rejected, which a retry cannot change.
  useRetry(isNetworkError(error) ? undefined : error, restart);
  const joining = data?.activity?.joining;
  const isRunning = board.status === "RUNNING";
  // After the last draw the code stays, because it leads guests back to their tickets.
  if (!joining || (joining.locked && isRunning)) return null;
  return (
    <figure className={css.joinQrCode}>
      <QRCodeSVG value={joining.url} marginSize={3} role="img" title={joining.url} />
      <figcaption>{isRunning ? t.scanToJoin : t.scanForTicket}</figcaption>
    </figure>
  );
}

/** Registers the host's hotkeys on the board, and renders the error of the last command. */
function HostHotkeys({ board, isRevealing }: { board: BoardFragment; isRevealing: boolean }) {
  // On a board, Space rolls and draws even while a button has the focus.
  const { errorMessage } = useHostControls(board, isRevealing, []);
  return (
    errorMessage && (
      <p className={css.notice} role="alert">
        {errorMessage}
      </p>
    )
  );
}
