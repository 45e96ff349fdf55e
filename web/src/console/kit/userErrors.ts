import { getErrorMessage } from "../../shared/errors";
import { addWordings, formatUserError } from "../../shared/messages";
import type { FieldUserErrorFragment, UserErrorCode } from "../generated";

addWordings(import.meta.glob("../../shared/messages/*.json", { eager: true, import: "default" }));

/** A mutation's user errors, thrown so that the caller's remaining steps are skipped. */
export class MutationRejectedError extends Error {
  readonly userErrors: {
    code: UserErrorCode;
    field: string[];
    message: string;
    reason: string;
    parameters: Record<string, string>;
  }[];

  constructor(userErrors: FieldUserErrorFragment[]) {
    const translatedErrors = userErrors.map((userError) => ({
      code: userError.code,
      field: userError.field ?? [],
      message: formatUserError(userError),
      reason: userError.reason,
      parameters: Object.fromEntries(userError.parameters.map(({ name, value }) => [name, value])),
    }));
    super(translatedErrors.map(({ message }) => message).join(" "));
    this.userErrors = translatedErrors;
  }
}

/** Returns the message to display for any error thrown by a query or a mutation. */
export const formatError = (error: unknown) =>
  error instanceof MutationRejectedError ? error.message : getErrorMessage(error);
