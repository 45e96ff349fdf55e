// Package notification notifies winners of their prizes, and members of awards and ending streaks,
// by email, SMS and inbox. Each message on each channel is a separate outbox job.
package notification

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"time"

	"github.com/uptrace/bun"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/outbox"
	"luckyday/internal/platform/pubsub"
	"luckyday/internal/platform/settings"
)

// Channel is the medium over which a notification is sent.
type Channel string

// The channels.
const (
	ChannelEmail Channel = "EMAIL"
	ChannelSMS   Channel = "SMS"
	ChannelInbox Channel = "INBOX"
)

// Occasion is the event that triggers a notification.
type Occasion string

// The occasions.
const (
	OccasionWin            Occasion = "WIN"
	OccasionWinVoided      Occasion = "WIN_VOIDED"
	OccasionStreakReminder Occasion = "STREAK_REMINDER"
	OccasionAward          Occasion = "AWARD"
	OccasionCodeReady      Occasion = "CODE_READY"
)

// State is the delivery state of a notification or a webhook delivery.
type State string

// The states.
const (
	Pending State = "PENDING"
	Sent    State = "SENT"
	Skipped State = "SKIPPED"
	Failed  State = "FAILED"
)

var (
	channels  = []Channel{ChannelEmail, ChannelSMS, ChannelInbox}
	occasions = []Occasion{OccasionWin, OccasionWinVoided, OccasionStreakReminder, OccasionAward, OccasionCodeReady}
)

// listChannels returns the channels that o has templates for. An award is too frequent for a paid SMS.
func (o Occasion) listChannels() []Channel {
	if o == OccasionAward || o == OccasionCodeReady {
		return []Channel{ChannelEmail, ChannelInbox}
	}
	return channels
}

// sendConcurrency is the maximum number of concurrent jobs for each SMS or inbox route on one worker.
const sendConcurrency = 8

// Notification is one message to one person on one channel.
type Notification struct {
	bun.BaseModel `bun:"table:notification" json:"-"`

	ID        int64           `bun:",pk" json:"-"`
	Occasion  Occasion        `json:"occasion"`
	Channel   Channel         `json:"channel"`
	State     State           `json:"state"`
	Detail    string          `json:"detail"`
	Cause     *apperror.Cause `json:"-"`
	Attempts  int             `json:"attempts"`
	CreatedAt time.Time       `json:"createdAt"`
	SentAt    *time.Time      `json:"sentAt"`

	WinnerID     int64         `bun:",nullzero" json:"-"`
	Member       int64         `bun:",nullzero" json:"-"`
	AwardSeq     int64         `bun:",nullzero" json:"-"`
	Date         calendar.Date `bun:",nullzero" json:"-"`
	StreakEndsAt time.Time     `bun:",nullzero" json:"-"`
	Requested    bool          `json:"-"`
	// EndedAt is the calendar time at which the state became Sent or Failed.
	EndedAt time.Time `bun:",nullzero" json:"-"`
}

// isAlwaysSent reports whether n is sent even from a sandbox or a rehearsal. A correction is, because
// its congratulation was.
func (n *Notification) isAlwaysSent() bool { return n.Requested || n.Occasion == OccasionWinVoided }

// Config contains the dependencies of a Notifier.
type Config struct {
	DB       *db.DB
	Settings *settings.Store
	Members  *member.Store
	Hub      *pubsub.Hub
	Outbox   *outbox.Outbox
	Log      *slog.Logger
	Metrics  *Metrics
	// Mailer and SMSSender are nil if they are not configured.
	Mailer    *Mailer
	SMSSender *SMSSender
	PublicURL string
}

// Notifier creates and sends notifications.
type Notifier struct {
	config       Config
	settingsPart settings.Part[*Settings]
	// jobKinds has a separate job kind for each route, so that a backlog of reminders does not delay
	// winner notifications.
	jobKinds map[route]outbox.Kind[job]
}

type route struct {
	occasion Occasion
	channel  Channel
}

type job struct {
	Notification int64 `json:"notification"`
}

// New returns a Notifier, and registers its settings loader and job handlers. The caller must register
// ConsumeEvents, and schedule EnqueueReminders and PruneMessages.
func New(config Config) *Notifier {
	n := &Notifier{config: config, jobKinds: map[route]outbox.Kind[job]{}}
	n.settingsPart = settings.RegisterPart(config.Settings, n.loadSettings)
	for _, occasion := range occasions {
		for _, channel := range occasion.listChannels() {
			concurrency, timeout := sendConcurrency, time.Minute
			if channel == ChannelEmail && config.Mailer != nil {
				concurrency, timeout = cap(config.Mailer.pool.slots), smtpDataTimeout+5*time.Minute
			}
			n.jobKinds[route{occasion, channel}] = outbox.RegisterKind(config.Outbox, outbox.Spec[job]{
				Name: strings.ToLower(string(occasion) + "." + string(channel)), Queue: outbox.Notifications,
				RetryDelays: outbox.LongBackoff, Concurrency: concurrency, Timeout: timeout, Handle: n.handleJob,
				OnDeadLetter: func(_ context.Context, tx *db.Tx, job job, reason string) error {
					// The stored cause is more precise, unless the job failed without recording it.
					_, cause := DescribeError(errors.New(reason))
					tx.Queue(`
						UPDATE notification SET state = 'FAILED', detail = $2, cause = CASE detail WHEN $2 THEN cause ELSE $3 END, `+setEndedAtSQL+`
						WHERE id = $1 AND state = 'PENDING'`, job.Notification, reason, cause)
					return nil
				},
				OnReplay: n.resumeFailedNotification,
			})
		}
	}
	return n
}
