export { CheckIn, type CheckInProps } from "./CheckIn";
export { useCheckIn } from "./useCheckIn";
