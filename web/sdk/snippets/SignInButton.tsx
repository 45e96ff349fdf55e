// #region example
import { useCheckIn } from "@luckyday/react";

export function SignInButton() {
  const { member, signIn, isPending, errorMessage } = useCheckIn();
  if (!member) return null;
  return (
    <>
      <button disabled={isPending || member.streak.signedInToday} onClick={() => void signIn()}>
        Sign in for {member.streak.todayPays} points
      </button>
      <p role="alert">{errorMessage}</p>
    </>
  );
}
// #endregion
