export type { BoardFragment as Board, WinnerFragment as Winner } from "../../../src/board/generated";
export { useBoard } from "../../../src/board/useBoard";
