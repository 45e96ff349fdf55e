import { createApolloClient } from "../shared/client";
import "../shared/drawWordings";
import { mountPage } from "../shared/mount";
import { getLastPathSegment } from "../shared/token";
import { ClaimPage } from "./ClaimPage";

mountPage(<ClaimPage token={getLastPathSegment()} />, createApolloClient());
