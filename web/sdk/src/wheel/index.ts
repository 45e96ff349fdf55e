export type { MemberWheelFragment as MemberWheel, SpinFragment as Spin } from "./generated";
export { useSpin, type SpinAnimation } from "./useSpin";
export { useWheel } from "./useWheel";
export { Wheel } from "./Wheel";
