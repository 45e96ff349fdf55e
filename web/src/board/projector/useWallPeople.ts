import { useApolloClient } from "@apollo/client/react";
import { useThrottledValue } from "@mantine/hooks";
import { useEffect, useState } from "react";
import { BoardWallDocument, type BoardFragment } from "../generated";
import { noCacheOptions } from "../useDrawHistory";
import type { Person } from "./tiles";

const minReloadIntervalMs = 3000;
const sampleIntervalMs = 30_000;
const nobody: Person[] = [];

/** Orders people as previousPeople are, so that a join moves few tiles. The others follow in random order. */
function arrangePeople(people: Person[], previousPeople: Person[]) {
  const previousIndexes = new Map<string, number[]>();
  for (const [index, { name }] of previousPeople.entries()) {
    previousIndexes.set(name, [...(previousIndexes.get(name) ?? []), index]);
  }
  return people
    .map((person) => ({
      person,
      order: previousIndexes.get(person.name)?.pop() ?? previousPeople.length + Math.random(),
    }))
    .sort((a, b) => a.order - b.order)
    .map(({ person }) => person);
}

/** Loads the wall when board.wallVersion changes, and periodically while it is a sample of a larger pool. */
export function useWallPeople(boardKey: string, { wallVersion, namesVersion }: BoardFragment) {
  const client = useApolloClient();
  const throttledVersion = useThrottledValue(wallVersion, minReloadIntervalMs);
  const [loaded, setLoaded] = useState({ namesVersion, people: nobody });

  useEffect(() => {
    let isCurrent = true;
    async function loadWall() {
      const { data } = await client.query({ query: BoardWallDocument, variables: { boardKey }, ...noCacheOptions });
      const wall = data?.board?.wall;
      if (!isCurrent || !wall) return;
      const people = wall.names.map((name, index) => ({ name, photoPath: wall.photoPaths[index] ?? null }));
      setLoaded((previous) => ({ namesVersion, people: arrangePeople(people, previous.people) }));
      if (wall.isSample) scheduleLoad(sampleIntervalMs);
    }
    let timer: number | undefined;
    function scheduleLoad(delayMs: number) {
      if (!isCurrent) return;
      timer = window.setTimeout(() => {
        if (document.hidden) scheduleLoad(1000);
        else loadWall().catch(() => scheduleLoad(minReloadIntervalMs * (1 + Math.random())));
      }, delayMs);
    }
    scheduleLoad(0);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [client, boardKey, throttledVersion, namesVersion]);

  // Outdated names are dropped at once, even if the load then fails.
  return loaded.namesVersion === namesVersion ? loaded.people : nobody;
}
