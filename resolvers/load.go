package resolvers

import (
	"context"

	"luckyday/db"
	"luckyday/graph/loader"
	"luckyday/internal/loyalty/campaign"
	"luckyday/internal/loyalty/gift"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/task"
	"luckyday/internal/loyalty/wheel"
	"luckyday/internal/messaging/notification"
	"luckyday/internal/prizes/catalog"
)

// sharedLoaders are the lookups of the member page, each batched across requests.
type sharedLoaders struct {
	taskAttempts   loader.Shared[int64, []task.Attempt]
	wheels         loader.Shared[int64, *wheel.Wheel]
	memberWheels   loader.Shared[*member.Member, []wheel.MemberWheel]
	qualifications loader.Shared[*member.Member, []campaign.StepKey]
	giftPrizes     loader.Shared[int64, *catalog.Prize]
	awardCodes     loader.Shared[gift.AwardRef, *gift.IssuedCode]
	unreadCounts   loader.Shared[int64, int]
	inboxMessages  loader.Shared[notification.InboxRange, []*notification.InboxMessage]
	hasWins        loader.Shared[int64, bool]
}

// loadByID adapts fetch, which loads rows by ID from q, to loader.Load.
func loadByID[V any](ctx context.Context, q db.Querier, name string, id int64,
	fetch func(context.Context, db.Querier, []int64) (map[int64]V, error),
) (V, error) {
	return loader.Load(ctx, name, id, func(ctx context.Context, ids []int64) (map[int64]V, error) { return fetch(ctx, q, ids) })
}
