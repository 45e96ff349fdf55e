// Package resolvers binds the GraphQL schema to the domain packages. It contains no SQL and no business rules.
package resolvers

import (
	"github.com/99designs/gqlgen/graphql"

	"luckyday/db"
	"luckyday/graph/generated"
	"luckyday/graph/scalars"
	"luckyday/internal/access/audit"
	"luckyday/internal/access/auth"
	"luckyday/internal/admin/privacy"
	"luckyday/internal/draws/activity"
	"luckyday/internal/draws/directory"
	"luckyday/internal/draws/registration"
	"luckyday/internal/draws/series"
	"luckyday/internal/loyalty/campaign"
	"luckyday/internal/loyalty/checkin"
	"luckyday/internal/loyalty/cohort"
	"luckyday/internal/loyalty/cohortgift"
	"luckyday/internal/loyalty/gift"
	"luckyday/internal/loyalty/history"
	"luckyday/internal/loyalty/leaderboard"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/multiplier"
	"luckyday/internal/loyalty/points"
	"luckyday/internal/loyalty/report"
	"luckyday/internal/loyalty/rules"
	"luckyday/internal/loyalty/shop"
	"luckyday/internal/loyalty/task"
	"luckyday/internal/loyalty/wheel"
	"luckyday/internal/messaging/notification"
	"luckyday/internal/messaging/webhook"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/branding"
	"luckyday/internal/platform/outbox"
	"luckyday/internal/platform/pubsub"
	"luckyday/internal/platform/settings"
	"luckyday/internal/prizes/catalog"
)

// Resolver holds the components that the schema exposes.
type Resolver struct {
	DB       *db.DB
	Settings *settings.Store
	// PublicURL is the prefix of every generated link. It has no trailing slash.
	PublicURL string
	// BasePath is the path of PublicURL, such as /rewards, or "".
	BasePath      string
	BrandingStore *branding.Store
	// ListForbiddenFields is injected because the engine's tests import this package.
	ListForbiddenFields func(auth.Caller) []string

	Keys  *auth.KeyStore
	Audit audit.Log
	Hub   *pubsub.Hub

	Outbox       *outbox.Outbox
	Notifier     *notification.Notifier
	WebhookStore *webhook.Store

	RulesStore *rules.Store
	// MemberStore is not called Members, which is a field of Query.
	MemberStore    *member.Store
	MemberExecutor *member.Executor
	Points         *points.Ledger
	CheckIns       *checkin.Processor

	Campaigns       *campaign.Store
	GiftStore       *gift.Store
	Cohorts         *cohort.Store
	Tasks           *task.Store
	WheelStore      *wheel.Store
	Shop            *shop.Store
	Leaderboards    *leaderboard.Store
	Reports         *report.Store
	HistoryImporter *history.Importer
	MultiplierStore *multiplier.Store
	CohortGiftStore *cohortgift.Store

	PrizeCatalog catalog.Store
	Directory    directory.Store

	ActivityStore       *activity.Store
	ActivityLifecycle   *activity.Lifecycle
	ParticipantStore    *activity.ParticipantStore
	ParticipantImporter *activity.Importer
	EntrySales          *activity.EntrySales
	DrawQueue           *activity.DrawQueue
	Forfeits            *activity.Forfeits
	ClaimStore          *activity.ClaimStore
	BoardStore          *activity.BoardStore
	Registrar           *registration.Registrar
	SeriesStore         *series.Store

	Privacy *privacy.RequestProcessor

	loaders sharedLoaders
}

type (
	queryResolver    struct{ *Resolver }
	mutationResolver struct{ *Resolver }
)

func (r *Resolver) Query() generated.QueryResolver       { return queryResolver{r} }
func (r *Resolver) Mutation() generated.MutationResolver { return mutationResolver{r} }

// splitUserErrors converts err into either a payload's userErrors or a top-level error.
func splitUserErrors(err error) ([]apperror.Error, error) {
	appErrors, err := apperror.SplitUserErrors(err)
	userErrors := make([]apperror.Error, len(appErrors))
	for i, appErr := range appErrors {
		userErrors[i] = *appErr
	}
	return userErrors, err
}

// parseRowID converts an ID argument to a primary key.
func parseRowID(id string) int64 {
	number, _ := scalars.UnmarshalRowID(id) // UnmarshalRowID accepts every string.
	return number
}

// assignIfSet stores value in field, also if it is null, unless it was omitted.
func assignIfSet[T any](field *T, value graphql.Omittable[T]) {
	if value.IsSet() {
		*field = value.Value()
	}
}
