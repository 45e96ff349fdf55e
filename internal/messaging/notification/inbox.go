package notification

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/uptrace/bun"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/pagination"
	"luckyday/internal/platform/pubsub"
)

// Inbox identifies one member's inbox.
type Inbox struct {
	// ID is the member ID.
	ID string
	// Member is the member number, or 0 if the member has no row yet.
	Member int64
}

// InboxMessage is a plain-text message that a member reads in the app.
type InboxMessage struct {
	bun.BaseModel `bun:"table:inbox_message" json:"-"`

	ID        int64      `json:"-"`
	Occasion  Occasion   `json:"occasion"`
	Title     string     `json:"title"`
	Body      string     `json:"body"`
	URL       string     `json:"url"`
	CreatedAt time.Time  `json:"createdAt"`
	ReadAt    *time.Time `json:"readAt"`
}

// InboxPage is a GraphQL connection.
type InboxPage = pagination.Page[*InboxMessage]

// InboxTopic returns the topic that is published after every change to the inbox of memberID.
func InboxTopic(memberID string) pubsub.Topic { return pubsub.NewTopic("inbox", memberID) }

func (n *Notifier) sendToInbox(ctx context.Context, notification *Notification, to recipient, message Message) error {
	return n.config.DB.RunTx(ctx, func(tx *db.Tx) error {
		tx.Queue(`
			WITH sent AS (`+markSentSQL+` RETURNING id, occasion)
			INSERT INTO inbox_message (notification_id, occasion, member, title, body, url) SELECT id, occasion, $2, $3, $4, $5 FROM sent`,
			notification.ID, to.memberNumber, message.Subject, message.Body, to.templateValues["link"])
		tx.AfterCommit(func() { n.config.Hub.Publish(ctx, InboxTopic(to.memberID)) })
		return n.correctIfVoided(ctx, tx, notification)
	})
}

// inboxRow is a message that needs no Notification, because the transaction that consumes its event writes it.
type inboxRow struct {
	occasion Occasion
	to       recipient
	message  Message
}

var insertInboxRows = db.NewBulkInsert("inbox_message", "",
	db.NewColumn("occasion", "text", func(r inboxRow) string { return string(r.occasion) }),
	db.NewColumn("member", "bigint", func(r inboxRow) int64 { return r.to.memberNumber }),
	db.NewColumn("title", "text", func(r inboxRow) string { return r.message.Subject }),
	db.NewColumn("body", "text", func(r inboxRow) string { return r.message.Body }),
	db.NewColumn("url", "text", func(r inboxRow) string { return r.to.templateValues["link"] }),
)

func (s *Settings) newInboxRow(occasion Occasion, to recipient) inboxRow {
	return inboxRow{occasion, to, s.selectTemplate(occasion, ChannelInbox, to.language).render(to.templateValues)}
}

func (n *Notifier) queueInboxRows(ctx context.Context, tx *db.Tx, rows []inboxRow) {
	topics := make([]pubsub.Topic, len(rows))
	for i, row := range rows {
		topics[i] = InboxTopic(row.to.memberID)
	}
	insertInboxRows.Queue(tx, rows)
	tx.AfterCommit(func() { n.config.Hub.Publish(ctx, topics...) })
}

// GetInbox returns the inbox of memberID.
func (n *Notifier) GetInbox(ctx context.Context, memberID string) (*Inbox, error) {
	numbers, err := member.GetNumbers(ctx, n.config.DB, []string{memberID})
	return &Inbox{ID: memberID, Member: numbers[memberID]}, err
}

// CountUnread returns the number of unread messages, keyed by member number.
func (n *Notifier) CountUnread(ctx context.Context, memberNumbers []int64) (map[int64]int, error) {
	counts, err := db.QueryMap[int64, int](ctx, n.config.DB.WithIndexScans(), `SELECT member, count(*) FROM inbox_message WHERE member = ANY ($1) AND read_at IS NULL GROUP BY member`, memberNumbers)
	if err != nil {
		return nil, fmt.Errorf("count unread messages: %w", err)
	}
	return counts, nil
}

// InboxRange selects the newest Limit messages of a member whose ID is less than BeforeID.
type InboxRange struct {
	Member, BeforeID int64
	Limit            int
}

// ListMessages returns a page of the messages in inbox, newest first. loadRange batches calls to LoadMessages.
func (n *Notifier) ListMessages(ctx context.Context, inbox *Inbox, request pagination.Request,
	loadRange func(context.Context, InboxRange) ([]*InboxMessage, error),
) (*InboxPage, error) {
	return pagination.List[*InboxMessage, int64]{
		Fetch: func(ctx context.Context, after *int64, limit int) ([]*InboxMessage, error) {
			return loadRange(ctx, InboxRange{Member: inbox.Member, BeforeID: optional.GetOrDefault(after, math.MaxInt64), Limit: limit})
		},
		GetKey: func(message *InboxMessage) int64 { return message.ID },
		Count:  db.NewCountQuery(n.config.DB, `SELECT count(*) FROM inbox_message WHERE member = $1`, inbox.Member),
	}.FetchPage(ctx, request)
}

// LoadMessages returns the messages in each of the distinct ranges, newest first.
func (n *Notifier) LoadMessages(ctx context.Context, ranges []InboxRange) (map[InboxRange][]*InboxMessage, error) {
	members, beforeIDs, limits := make([]int64, len(ranges)), make([]int64, len(ranges)), make([]int64, len(ranges))
	for i, r := range ranges {
		members[i], beforeIDs[i], limits[i] = r.Member, r.BeforeID, int64(r.Limit)
	}
	type rangeRow struct {
		Ordinal int
		InboxMessage
	}
	rows, err := db.QueryRows(ctx, n.config.DB.WithIndexScans(), func(row pgx.CollectableRow) (r rangeRow, err error) {
		err = row.Scan(&r.Ordinal, &r.ID, &r.Occasion, &r.Title, &r.Body, &r.URL, &r.CreatedAt, &r.ReadAt)
		return r, err
	}, `
		SELECT ordinal, message.* FROM unnest($1::bigint[], $2::bigint[], $3::bigint[]) WITH ORDINALITY AS r (member, before_id, row_limit, ordinal), LATERAL (
			SELECT id, occasion, title, body, url, created_at, read_at FROM inbox_message
			WHERE member = r.member AND id < r.before_id ORDER BY id DESC LIMIT r.row_limit) AS message
		ORDER BY id DESC`, members, beforeIDs, limits)
	if err != nil {
		return nil, fmt.Errorf("load %d inbox pages: %w", len(ranges), err)
	}
	messages := make(map[InboxRange][]*InboxMessage, len(ranges))
	for i := range rows {
		r := ranges[rows[i].Ordinal-1]
		messages[r] = append(messages[r], &rows[i].InboxMessage)
	}
	return messages, nil
}

// MarkRead marks the member's messages with the given ids as read, or all of them if ids is nil.
func (n *Notifier) MarkRead(ctx context.Context, memberID string, ids []int64) (*Inbox, error) {
	inbox, err := n.GetInbox(ctx, memberID)
	if err != nil {
		return nil, err
	}
	if _, err := n.config.DB.Exec(ctx, `
		UPDATE inbox_message SET read_at = now() WHERE member = $1 AND read_at IS NULL AND ($2::bigint[] IS NULL OR id = ANY ($2))`,
		inbox.Member, ids); err != nil {
		return nil, fmt.Errorf("mark messages of member %d as read: %w", inbox.Member, err)
	}
	n.config.Hub.Publish(ctx, InboxTopic(memberID))
	return inbox, nil
}
