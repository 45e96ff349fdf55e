package webhook

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"luckyday/db"
	"luckyday/internal/loyalty/gift"
	"luckyday/internal/loyalty/points"
	"luckyday/internal/loyalty/shop"
	"luckyday/internal/loyalty/wheel"
	"luckyday/internal/messaging/notification"
	"luckyday/internal/platform/journal"
)

// Type is an event type that a webhook can subscribe to.
type Type string

// The event types.
const (
	SignedIn      Type = "SIGNED_IN"
	DayMadeUp     Type = "DAY_MADE_UP"
	RewardPaid    Type = "REWARD_PAID"
	GiftGranted   Type = "GIFT_GRANTED"
	DrawCompleted Type = "DRAW_COMPLETED"
	PrizeWon      Type = "PRIZE_WON"
	WinClaimed    Type = "WIN_CLAIMED"
	WinForfeited  Type = "WIN_FORFEITED"
	Ping          Type = "PING"

	PointsChanged  Type = "POINTS_CHANGED"
	PointsExpiring Type = "POINTS_EXPIRING"
	TaskCompleted  Type = "TASK_COMPLETED"
	StreakAtRisk   Type = "STREAK_AT_RISK"
	StreakEnded    Type = "STREAK_ENDED"
	StepReached    Type = "CAMPAIGN_STEP_REACHED"

	OrderCreated   Type = "ORDER_CREATED"
	OrderCancelled Type = "ORDER_CANCELLED"
	WheelSpun      Type = "WHEEL_SPUN"

	AwardCreated    Type = "AWARD_CREATED"
	AwardCodeIssued Type = "AWARD_CODE_ISSUED"
	AwardClaimed    Type = "AWARD_CLAIMED"
	AwardCancelled  Type = "AWARD_CANCELLED"
)

var typeByEventKind = map[journal.Kind]Type{
	journal.SignedIn: SignedIn, journal.DayMadeUp: DayMadeUp, journal.RewardPaid: RewardPaid, journal.GiftGranted: GiftGranted,
	journal.DrawCompleted: DrawCompleted, journal.PrizeWon: PrizeWon, journal.WinClaimed: WinClaimed, journal.WinForfeited: WinForfeited,
	journal.PointsChanged: PointsChanged, journal.TaskCompleted: TaskCompleted, journal.StepReached: StepReached, journal.WheelSpun: WheelSpun,
	journal.OrderCreated: OrderCreated, journal.OrderCancelled: OrderCancelled,
	journal.AwardCreated: AwardCreated, journal.AwardCodeIssued: AwardCodeIssued, journal.AwardClaimed: AwardClaimed, journal.AwardCancelled: AwardCancelled,
}

var wireNameByType = map[Type]string{
	SignedIn: "member.signed_in", DayMadeUp: "member.day_made_up", RewardPaid: "reward.paid", GiftGranted: "gift.granted",
	DrawCompleted: "draw.completed", PrizeWon: "win.created", WinClaimed: "win.claimed", WinForfeited: "win.forfeited", Ping: "ping",
	PointsChanged: "points.changed", PointsExpiring: "points.expiring", TaskCompleted: "task.completed",
	StreakAtRisk: "streak.at_risk", StreakEnded: "streak.ended", StepReached: "campaign.step_reached", WheelSpun: "wheel.spun",
	OrderCreated: "order.created", OrderCancelled: "order.cancelled",
	AwardCreated: "award.created", AwardCodeIssued: "award.code_issued", AwardClaimed: "award.claimed", AwardCancelled: "award.cancelled",
}

func (t Type) isWinEvent() bool { return t == PrizeWon || t == WinClaimed || t == WinForfeited }

type requestBody struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Sandbox   bool      `json:"sandbox,omitempty"`
	Data      any       `json:"data"`
}

type memberData struct {
	MemberID   string    `json:"memberId"`
	Date       string    `json:"date"`
	Streak     int64     `json:"streak,omitempty"`
	FullMonth  bool      `json:"fullMonth,omitempty"`
	Points     *int64    `json:"points,omitempty"`
	CampaignID int64     `json:"campaignId,string,omitempty"`
	Days       int64     `json:"days,omitempty"`
	TaskID     int64     `json:"taskId,string,omitempty"`
	EndsAt     time.Time `json:"endsAt,omitzero"`
	EndedAt    time.Time `json:"endedAt,omitzero"`
}

type forfeitData struct {
	*notification.Win
	// Voided is true if the seat was lost because its whole draw was voided.
	Voided bool `json:"voided"`
}

type drawData struct {
	ID           int64    `json:"drawId,string"`
	ActivityID   int64    `json:"activityId,string"`
	ActivityName string   `json:"activityName"`
	TierName     string   `json:"tierName"`
	Rehearsal    bool     `json:"rehearsal"`
	WinnerIDs    []string `json:"winnerIds"`
}

// subjects contains the wins, draws and ledger entries that a set of deliveries refers to. A delivery stores only IDs,
// so names are loaded when it is sent.
type subjects struct {
	wins  map[int64]*notification.Win
	draws map[int64]*drawData
	// entries, orders and awards are loaded only to encode bodies.
	entries map[points.Ref]*points.Entry
	orders  map[points.Ref]*shop.Order
	spins   map[wheel.SpinRef]*wheel.Spin
	awards  map[gift.AwardRef]*gift.Award
}

func loadSubjects(ctx context.Context, q db.Querier, deliveries []*Delivery) (loaded subjects, err error) {
	var winnerIDs, drawIDs []int64
	for _, d := range deliveries {
		if d.Type.isWinEvent() {
			winnerIDs = append(winnerIDs, d.Subject)
		} else if d.Type == DrawCompleted {
			drawIDs = append(drawIDs, d.Subject)
		}
	}
	if winnerIDs != nil {
		if loaded.wins, err = notification.LoadWins(ctx, q, winnerIDs); err != nil {
			return loaded, err
		}
	}
	if drawIDs == nil {
		return loaded, nil
	}
	loaded.draws, err = db.QueryRowsByKey(ctx, q, func(draw *drawData) int64 { return draw.ID }, `
		SELECT draw.id, activity.id, activity.name, tier.name, rehearsal, ARRAY (SELECT id::text FROM winner w WHERE draw_id = draw.id ORDER BY w.id)
		FROM draw JOIN activity ON activity.id = draw.activity_id JOIN tier ON tier.id = draw.tier_id WHERE draw.id = ANY ($1)`, drawIDs)
	if err != nil {
		return loaded, fmt.Errorf("load draws: %w", err)
	}
	return loaded, nil
}

// isDeleted reports whether d refers to a win or a draw of a rehearsal that was deleted.
func (s subjects) isDeleted(d *Delivery) bool {
	return d.Type.isWinEvent() && s.wins[d.Subject] == nil || d.Type == DrawCompleted && s.draws[d.Subject] == nil
}

func (s subjects) isRehearsal(d *Delivery) bool {
	win, draw := s.wins[d.Subject], s.draws[d.Subject]
	return d.Type.isWinEvent() && win != nil && win.Rehearsal || d.Type == DrawCompleted && draw != nil && draw.Rehearsal
}

// BuildBodies returns the JSON request body of each delivery, using a fixed number of queries.
func (s *Store) BuildBodies(ctx context.Context, deliveries []*Delivery) (map[*Delivery][]byte, error) {
	memberIDs, err := loadMemberIDs(ctx, s.db, deliveries)
	if err != nil {
		return nil, err
	}
	return s.encodeBodies(ctx, deliveries, memberIDs)
}

func (s *Store) encodeBodies(ctx context.Context, deliveries []*Delivery, memberIDs map[int64]string) (map[*Delivery][]byte, error) {
	eventSubjects, err := loadSubjects(ctx, s.db, deliveries)
	if err != nil {
		return nil, err
	}
	if eventSubjects.entries, err = loadEntries(ctx, s.db, deliveries); err != nil {
		return nil, err
	}
	if eventSubjects.awards, err = loadAwards(ctx, s.db, deliveries); err != nil {
		return nil, err
	}
	if eventSubjects.spins, err = loadSpins(ctx, s.db, deliveries); err != nil {
		return nil, err
	}
	if eventSubjects.orders, err = loadOrders(ctx, s.db, deliveries); err != nil {
		return nil, err
	}
	bodies := make(map[*Delivery][]byte, len(deliveries))
	for _, d := range deliveries {
		message := requestBody{
			Type: wireNameByType[d.Type], Timestamp: d.OccurredAt.UTC(), Sandbox: s.settings.Site.Sandbox,
			Data: eventSubjects.buildEventData(d, memberIDs[d.Member]),
		}
		if bodies[d], err = json.Marshal(message); err != nil {
			return nil, fmt.Errorf("encode body of delivery %d: %w", d.ID, err)
		}
	}
	return bodies, nil
}

func (s subjects) buildEventData(d *Delivery, memberID string) any {
	data := memberData{MemberID: memberID, Date: d.Date.String()}
	switch d.Type {
	case SignedIn, DayMadeUp:
		data.Streak = d.Value
	case RewardPaid:
		data.Points, data.Streak, data.FullMonth = &d.Value, d.Subject, d.Subject == 0
	case GiftGranted:
		data.CampaignID = d.Subject
	case StepReached:
		data.CampaignID, data.Days = d.Subject, d.Value
	case TaskCompleted:
		data.Points, data.TaskID = &d.Value, d.Subject
	case StreakAtRisk:
		data.Streak, data.EndsAt = d.Value, d.getDeadline()
	case StreakEnded:
		data.Streak, data.EndedAt = d.Value, d.getDeadline()
	case PointsExpiring:
		return expiryData{MemberID: memberID, Points: d.Value, ExpiresOn: data.Date, ExpiresAt: d.getDeadline()}
	case PointsChanged:
		return newEntryData(memberID, s.entries[d.getEntryRef()])
	case AwardCreated, AwardCodeIssued, AwardClaimed, AwardCancelled:
		return newAwardData(memberID, s.awards[d.getAwardRef()])
	case WheelSpun:
		return newSpinData(memberID, s.spins[d.getSpinRef()])
	case OrderCreated, OrderCancelled:
		return newOrderData(memberID, s.orders[d.getEntryRef()])
	case DrawCompleted:
		return s.draws[d.Subject]
	case PrizeWon, WinClaimed:
		return s.wins[d.Subject]
	case WinForfeited:
		win := s.wins[d.Subject]
		if win == nil {
			return nil
		}
		return forfeitData{Win: win, Voided: win.IsVoided}
	case Ping:
		return struct{}{}
	}
	return data
}

func loadMemberIDs(ctx context.Context, q db.Querier, deliveries []*Delivery) (map[int64]string, error) {
	numbers := make([]int64, len(deliveries))
	for i, d := range deliveries {
		numbers[i] = d.Member
	}
	ids, err := db.QueryMap[int64, string](ctx, q, `SELECT number, id FROM member WHERE number = ANY ($1)`, numbers)
	if err != nil {
		return nil, fmt.Errorf("load member IDs: %w", err)
	}
	return ids, nil
}
