import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";

const { listen = "" } = parseArgs({ options: { listen: { type: "string" } } }).values;

export const port = Number(listen.split(":")[1]);
export const typeDefs = readFileSync(new URL("../../schema.graphql", import.meta.url), "utf8");
