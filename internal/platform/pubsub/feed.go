package pubsub

import "context"

// EventLog is a feed that sends a snapshot, then each later stored event exactly once and in order.
//
// Its functions are called while any subscriber of the same operation remains, each time with a new
// context, so they must not capture the resolver's context. An *apperror.Error from either loader
// terminates the subscription with that error, for example after a key rotation. Any other error is
// retried.
type EventLog[T any] struct {
	Topic Topic
	// LoadSnapshot loads the current state.
	LoadSnapshot func(ctx context.Context) (T, error)
	// LoadEventsAfter loads up to limit events after seq, oldest first. It is also used for polling,
	// so an empty result should cost one cheap query.
	LoadEventsAfter func(ctx context.Context, seq int64, limit int) ([]T, error)
	// GetSeq returns the sequence number of an event, or of the last event that a snapshot includes.
	GetSeq func(T) int64
}

// FollowEventLog registers eventLog as the subscription's feed, and returns the channel for the
// resolver to return. The resolver runs once for all subscribers of the same operation.
func FollowEventLog[T any](ctx context.Context, eventLog EventLog[T]) <-chan T {
	values := make(chan T, 1)
	newItem := func(value T) Item { return Item{Seq: eventLog.GetSeq(value), Send: func() { values <- value }} }
	registerFeed(ctx, Feed{
		Topic: eventLog.Topic,
		LoadSnapshot: func(ctx context.Context) (Item, error) {
			value, err := eventLog.LoadSnapshot(ctx)
			if err != nil {
				return Item{}, err
			}
			return newItem(value), nil
		},
		LoadEventsAfter: func(ctx context.Context, seq int64, limit int) ([]Item, error) {
			events, err := eventLog.LoadEventsAfter(ctx, seq, limit)
			items := make([]Item, len(events))
			for i, event := range events {
				items[i] = newItem(event)
			}
			return items, err
		},
	})
	return values
}

// FollowLatestValue is like FollowEventLog, for a feed that sends the current value, and sends it
// again whenever the fields that the client selected change. load has the same contract as the loaders
// of an EventLog.
func FollowLatestValue[T any](ctx context.Context, topic Topic, load func(context.Context) (T, error)) <-chan T {
	values := make(chan T, 1)
	registerFeed(ctx, Feed{Topic: topic, LoadSnapshot: func(ctx context.Context) (Item, error) {
		value, err := load(ctx)
		return Item{Send: func() { values <- value }}, err
	}})
	return values
}

// Feed is the type-erased form of an EventLog or of the arguments of FollowLatestValue. The transport
// decides when to call its loaders, so that one execution can serve clients that subscribed at
// different times.
type Feed struct {
	Topic        Topic
	LoadSnapshot func(ctx context.Context) (Item, error)
	// LoadEventsAfter is nil for a feed from FollowLatestValue.
	LoadEventsAfter func(ctx context.Context, seq int64, limit int) ([]Item, error)
}

// Item is a snapshot or an event.
type Item struct {
	Seq int64
	// Send sends the value on the resolver's channel. It must be received before the next Send.
	Send func()
}

type feedKey struct{}

// CaptureFeed returns a context for a subscription resolver, and the Feed that the resolver will populate.
func CaptureFeed(ctx context.Context) (context.Context, *Feed) {
	feed := new(Feed)
	return context.WithValue(ctx, feedKey{}, feed), feed
}

func registerFeed(ctx context.Context, feed Feed) { *ctx.Value(feedKey{}).(*Feed) = feed }
