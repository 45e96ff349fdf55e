// The parts of the board that only a large screen loads.
export { NameWall } from "./NameWall";
export { SoundControl } from "./SoundControl";
