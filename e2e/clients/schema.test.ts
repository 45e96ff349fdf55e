import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { buildSchema, findBreakingChanges, type GraphQLSchema, isObjectType } from "graphql";

import { runCommand } from "./server.ts";

// At each release: npm --prefix e2e/clients run release-schema
const releasedSchema = readFileSync(new URL("released.graphql", import.meta.url), "utf8");

/** Lists the access directives of every field, such as "Query.me @member". A field with none is admin-only. */
function listAccessGrants(schema: GraphQLSchema): string[] {
  return Object.values(schema.getTypeMap())
    .filter(isObjectType)
    .flatMap((type) =>
      Object.values(type.getFields()).flatMap((field) =>
        (field.astNode?.directives ?? []).map((directive) => `${type.name}.${field.name} @${directive.name.value}`),
      ),
    )
    .filter((grant) => !grant.endsWith("@deprecated"));
}

function listBreakingChanges(oldSource: string, newSource: string): string[] {
  const [oldSchema, newSchema] = [buildSchema(oldSource), buildSchema(newSource)];
  const currentGrants = new Set(listAccessGrants(newSchema));
  const revokedGrants = listAccessGrants(oldSchema).filter(
    (grant) => !currentGrants.has(grant) && !currentGrants.has(grant.replace(/@.*/, "@anyone")),
  );
  return [
    ...findBreakingChanges(oldSchema, newSchema).map((change) => change.description),
    ...revokedGrants.map((grant) => `${grant} was removed.`),
  ];
}

test("the schema has no breaking change since the release", () => {
  assert.deepEqual(listBreakingChanges(releasedSchema, runCommand("schema")), []);
});

test("a changed type and a removed access directive count as breaking", () => {
  assert.deepEqual(listBreakingChanges(releasedSchema, releasedSchema.replace("me: Member! @member", "me: Member")), [
    "Query.me changed type from Member! to Member.",
    "Query.me @member was removed.",
  ]);
});
