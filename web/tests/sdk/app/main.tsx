import { ApolloClient, ApolloLink, InMemoryCache } from "@apollo/client";
import { ApolloProvider, useApolloClient } from "@apollo/client/react";
import {
  CheckIn,
  DrawSeries,
  Leaderboard,
  LuckydayProvider,
  Rewards,
  useBoard,
  useCheckIn,
  useShop,
  useSpin,
  useWheel,
  Wheel,
  type MemberWheel,
} from "@luckyday/react";
import { Shop } from "@luckyday/react/shop";
import "@luckyday/react/styles.css";
import { Activity, StrictMode, useState } from "react";
import { createRoot } from "react-dom/client";

// The test exposes these.
declare const signToken: (memberId: string) => Promise<string>;
declare const recordEvent: (event: unknown) => void;

const parameters = new URLSearchParams(location.search);
const hostClient = new ApolloClient({ link: ApolloLink.empty(), cache: new InMemoryCache() });

/** The host's own component, inside LuckydayProvider. */
function Summary() {
  const [boardKey = "", ...otherKeys] = parameters.getAll("board");
  const [currentKey, setCurrentKey] = useState(boardKey);
  const { board, history } = useBoard(currentKey);
  return (
    <>
      <p>{useApolloClient() === hostClient ? "Host client" : "Foreign client"}</p>
      <p data-testid="balance">{useShop().shop?.member.balance}</p>
      <p data-testid="board">{board && `${board.name}: ${history.winners.length}`}</p>
      <button onClick={() => setCurrentKey(otherKeys[0] ?? "")}>Next board</button>
    </>
  );
}

/** Hooks that stay mounted while their member or wheel changes. */
function CustomControls() {
  const { makeUp, errorMessage } = useCheckIn();
  const { wheels, refresh } = useWheel();
  const [wheelIndex, setWheelIndex] = useState(0);
  const memberWheel = wheels?.[wheelIndex];
  return (
    <>
      <button onClick={() => void makeUp("2000-01-01", 1)}>Invalid make-up</button>
      <p data-testid="error">{errorMessage}</p>
      <button onClick={() => setWheelIndex(1 - wheelIndex)}>Other wheel</button>
      {memberWheel && <SpinButton memberWheel={memberWheel} refresh={refresh} />}
    </>
  );
}

function SpinButton({ memberWheel, refresh }: { memberWheel: MemberWheel; refresh: () => Promise<void> }) {
  const { startSpin, hasPendingRequest } = useSpin(memberWheel, refresh);
  return (
    <button data-testid="spin" onClick={startSpin}>
      {hasPendingRequest ? "Resume" : "Start"}
    </button>
  );
}

function App() {
  const [token, setToken] = useState<string>();
  const [language, setLanguage] = useState("en");
  const [isVisible, setIsVisible] = useState(true);
  return (
    <ApolloProvider client={hostClient}>
      <button onClick={() => void signToken("bob").then(setToken)}>Log in as Bob</button>
      <button onClick={() => setLanguage("zh")}>Chinese</button>
      <button onClick={() => setIsVisible(!isVisible)}>Toggle</button>
      <Activity mode={isVisible ? "visible" : "hidden"}>
        <LuckydayProvider
          server={parameters.get("server") ?? ""}
          getToken={() => signToken("ada")}
          onEvent={recordEvent}
          {...{ token, language }}
        >
          <Summary />
          <CustomControls />
          <CheckIn />
          <ApolloProvider client={hostClient}>
            <Shop />
          </ApolloProvider>
          <Wheel />
          <Leaderboard />
          <DrawSeries />
          <Rewards />
        </LuckydayProvider>
      </Activity>
    </ApolloProvider>
  );
}

createRoot(document.body.appendChild(document.createElement("main"))).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
