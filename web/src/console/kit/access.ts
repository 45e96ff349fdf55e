import { Kind, type DocumentNode } from "graphql";
import { useSite } from "./site";

/**
 * What a control needs from the server: the root fields of an operation, one nested field such as
 * "Campaign.qualifiersExport", or nothing.
 */
export type Requirement = DocumentNode | `${string}.${string}` | null;

const rootTypeNames = { query: "Query", mutation: "Mutation", subscription: "Subscription" };

function listRequiredFields(requirement: Requirement) {
  if (!requirement) return [];
  if (typeof requirement === "string") return [requirement];
  return requirement.definitions
    .filter((definition) => definition.kind === Kind.OPERATION_DEFINITION)
    .flatMap(({ operation, selectionSet }) =>
      selectionSet.selections
        .filter((selection) => selection.kind === Kind.FIELD)
        .map(({ name }) => `${rootTypeNames[operation]}.${name.value}`),
    );
}

/** Returns a predicate for whether the server's access rules let the viewer meet a requirement. */
export function useCanAccess() {
  const { forbiddenFields } = useSite();
  return (requirement: Requirement) =>
    !listRequiredFields(requirement).some((field) => forbiddenFields.includes(field));
}
