import { createApolloClient } from "../shared/client";
import "../shared/drawWordings";
import { mountPage } from "../shared/mount";
import { generateRandomKey, getLastPathSegment, loadTokenAcrossTabs } from "../shared/token";
import { JoinPage } from "./JoinPage";

// deviceKey is the secret that owns the entry: the same device can retrieve it, and knowing the name is not enough.
const deviceKey = localStorage.getItem("luckyday.device") ?? generateRandomKey();
localStorage.setItem("luckyday.device", deviceKey);

const token = loadTokenAcrossTabs("member");
mountPage(
  <JoinPage joinKey={getLastPathSegment()} deviceKey={deviceKey} signedIn={token !== null} />,
  // The subscriptions need no token, so a ticket stays live after the token expires.
  createApolloClient({ token, socketOptions: {} }),
);
