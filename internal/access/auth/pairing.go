package auth

// Pairing restricts a HOST key to one activity, and grants it optional permissions there. The zero value is
// unpaired. Its JSON is stored and hashed into idempotency keys: keep the tags.
type Pairing struct {
	ActivityID     int64 `json:"activityId"`
	CanVoid        bool  `json:"canVoid"`
	CanAddSurprise bool  `json:"canAddSurprise"`
}

// CanReachActivity is false if the caller is paired with an activity other than activityID.
func (c Caller) CanReachActivity(activityID int64) bool {
	return c.Pairing.ActivityID == 0 || c.Pairing.ActivityID == activityID
}

// CanVoidLastDraw reports whether the caller may void the last draw of an activity that it can reach.
func (c Caller) CanVoidLastDraw() bool { return c.Pairing.CanVoid || c.HasAnyRole(RoleAdmin) }

// CanAddSurprise reports whether the caller may add a surprise tier to an activity that it can reach.
func (c Caller) CanAddSurprise() bool { return c.Pairing.CanAddSurprise || c.HasAnyRole(RoleAdmin) }
