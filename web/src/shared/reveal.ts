/** The time from a draw's completion to its first winner on a board. */
export const revealLeadInMs = 1400;

/** The duration of one step of a reveal. Every card of the step has landed by its end. */
export const revealStepMs = 2800;
