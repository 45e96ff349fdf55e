import { createApolloClient } from "../shared/client";
import "../shared/drawWordings";
import { addWordings } from "../shared/messages";
import { mountPage } from "../shared/mount";
import { hostKeepAliveMs } from "../shared/socket";
import { getLastPathSegment, loadTokenAcrossTabs } from "../shared/token";
import { RemotePage } from "./RemotePage";

addWordings(import.meta.glob("../shared/messages/hosting.json", { eager: true, import: "default" }));

const token = loadTokenAcrossTabs("remote");
mountPage(
  <RemotePage activityId={getLastPathSegment()} token={token ?? ""} />,
  createApolloClient({ token, socketOptions: { token, keepAliveMs: hostKeepAliveMs } }),
);
