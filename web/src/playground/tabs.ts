import { createApolloClient } from "../shared/client";
import { generateRandomKey } from "../shared/token";
import checkIn from "./examples/check-in.graphql?raw";
import draw from "./examples/draw.graphql?raw";
import followMember from "./examples/follow-member.graphql?raw";
import month from "./examples/month.graphql?raw";
import setUpDraw from "./examples/set-up-draw.graphql?raw";
import watchBoard from "./examples/watch-board.graphql?raw";
import { RunningActivityDocument } from "./generated";

const createTab = (query: string, variables?: object) => ({ query, variables: JSON.stringify(variables, null, 2) });

/** Returns the example tabs. The draw examples use the newest running activity, if token can read one. */
export async function loadExampleTabs(token: string | null) {
  const { data } = await createApolloClient({ token }).query({ query: RunningActivityDocument, errorPolicy: "ignore" });
  const activity = data?.activities.nodes[0];
  // Running an example must not award a real prize.
  const isSafeToDraw = data?.site.sandbox === true || activity?.rehearsal;
  const tier = isSafeToDraw ? activity?.tiers.find(({ remaining }) => remaining > 0) : undefined;
  return [
    createTab(checkIn),
    createTab(month),
    createTab(followMember),
    createTab(setUpDraw, { prizeId: "", activityId: "" }),
    createTab(watchBoard, { boardKey: activity?.boardKey ?? "" }),
    createTab(draw, { tierId: tier?.id ?? "", idempotencyKey: generateRandomKey() }),
  ];
}
