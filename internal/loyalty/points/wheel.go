package points

// The kinds of a wheel's entries. Only FreeSpinReward counts as earned.
const (
	WheelSpin      Kind = "WHEEL_SPIN"
	WheelPayout    Kind = "WHEEL_PAYOUT"
	FreeSpinReward Kind = "FREE_SPIN_REWARD"
)
