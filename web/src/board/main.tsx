import { createApolloClient } from "../shared/client";
import { mountPage } from "../shared/mount";
import { hostKeepAliveMs } from "../shared/socket";
import { getLastPathSegment, loadToken } from "../shared/token";
import { BoardPage } from "./BoardPage";
import "./themes.css";

const token = loadToken("board");
const hostTools = token ? (await import("./HostTools")).createHostTools(token) : undefined;
mountPage(
  <BoardPage boardKey={getLastPathSegment()} hostTools={hostTools} />,
  createApolloClient({ socketOptions: { keepAliveMs: token ? hostKeepAliveMs : undefined } }),
);
