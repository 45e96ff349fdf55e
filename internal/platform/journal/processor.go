package journal

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"luckyday/db"
	"luckyday/internal/platform/outbox"
)

const maxEventsPerJob = 2000

// Processor passes the journal to its consumers and isolates their failures. The events that one
// consumer fails on become outbox jobs for that consumer, with retries and dead letters, while the
// others proceed.
type Processor struct {
	db        *db.DB
	outbox    *outbox.Outbox
	log       *slog.Logger
	consumers []registeredConsumer
}

type registeredConsumer struct {
	name    string
	consume Consumer
	jobKind outbox.Kind[[]deferredEvent]
}

// deferredEvent is an Event in a job's payload.
type deferredEvent struct {
	Encoded   []byte    `json:"event"`
	CreatedAt time.Time `json:"createdAt"`
}

// NewProcessor registers the job kind "journal.NAME" for each of consumersByName. The names are persisted.
func NewProcessor(database *db.DB, jobOutbox *outbox.Outbox, log *slog.Logger, consumersByName map[string]Consumer) *Processor {
	p := &Processor{db: database, outbox: jobOutbox, log: log}
	for index, name := range slices.Sorted(maps.Keys(consumersByName)) {
		p.consumers = append(p.consumers, registeredConsumer{name, consumersByName[name], outbox.RegisterKind(jobOutbox, outbox.Spec[[]deferredEvent]{
			Name: jobKindPrefix + name, Queue: outbox.Notifications, RetryDelays: outbox.LongBackoff, Concurrency: 1,
			Handle: func(ctx context.Context, events []deferredEvent) error {
				return p.handleJob(ctx, p.consumers[index], events)
			},
		})})
	}
	return p
}

// ConsumePendingEvents consumes the journal until it is empty.
func (p *Processor) ConsumePendingEvents(ctx context.Context) error {
	age, err := GetOldestEventAge(ctx, p.db)
	for hasMore := age > 0; hasMore && err == nil; {
		hasMore, err = p.consumeBatch(ctx)
	}
	return err
}

// consumeBatch repeats its transaction after each consumer's failure, with that consumer's events deferred.
func (p *Processor) consumeBatch(ctx context.Context) (hasMore bool, err error) {
	isDeferred := make([]bool, len(p.consumers))
	for {
		failedIndex, consumers := -1, make([]Consumer, len(p.consumers))
		for index, consumer := range p.consumers {
			consumers[index] = func(ctx context.Context, tx *db.Tx, events []Event) error {
				if isDeferred[index] {
					return consumer.enqueueEvents(ctx, tx, events)
				}
				err := consumer.consumeAndFlush(ctx, tx, events)
				if err != nil {
					failedIndex = index
				}
				return err
			}
		}
		hasMore, err = ConsumeEvents(ctx, p.db, consumers)
		if errors.Is(err, errUndecodableRow) {
			return true, p.deadLetterUndecodableRows(ctx)
		}
		if failedIndex < 0 || db.IsOutage(err) || ctx.Err() != nil {
			return hasMore, err
		}
		p.log.Error("journal consumer failed; deferring its events as jobs", "consumer", p.consumers[failedIndex].name, "error", err)
		isDeferred[failedIndex] = true
	}
}

// consumeAndFlush also attributes a panic, or the failure of a queued statement, to c.
func (c registeredConsumer) consumeAndFlush(ctx context.Context, tx *db.Tx, events []Event) (err error) {
	defer func() {
		if recovered := recover(); recovered != nil {
			err = fmt.Errorf("panic: %v", recovered)
		}
	}()
	if err := c.consume(ctx, tx, events); err != nil {
		return err
	}
	return tx.Flush(ctx)
}

func (c registeredConsumer) enqueueEvents(ctx context.Context, tx *db.Tx, events []Event) error {
	var requests []outbox.Request[[]deferredEvent]
	for chunk := range slices.Chunk(events, maxEventsPerJob) {
		payload := make([]deferredEvent, len(chunk))
		for i, event := range chunk {
			payload[i] = deferredEvent{encodeEvents(chunk[i : i+1]), event.CreatedAt}
		}
		requests = append(requests, outbox.Request[[]deferredEvent]{Key: c.name, Payload: payload})
	}
	return c.jobKind.Enqueue(ctx, tx, requests...)
}

// handleJob consumes all the events, or else either half, leaving the other half as a new job. Repeated
// halving narrows a job down to the events that fail.
func (p *Processor) handleJob(ctx context.Context, consumer registeredConsumer, payload []deferredEvent) (err error) {
	events := make([]Event, len(payload))
	for i, deferred := range payload {
		if len(deferred.Encoded) != bytesPerEvent {
			return outbox.NewPermanentError(fmt.Errorf("event %d has %d bytes, expected %d", i, len(deferred.Encoded), bytesPerEvent))
		}
		events[i] = decodeEvent(deferred.Encoded, deferred.CreatedAt)
	}
	first, second := events[:len(events)/2], events[len(events)/2:]
	for _, split := range []struct{ consumed, remaining []Event }{{events, nil}, {first, second}, {second, first}} {
		err = p.db.RunTx(ctx, func(tx *db.Tx) error {
			tx.Queue(lockJournalSQL)
			if isFirstRun, err := outbox.CompleteJobInTx(ctx, tx); !isFirstRun {
				return err
			}
			if err := consumer.consumeAndFlush(ctx, tx, split.consumed); err != nil {
				return err
			}
			return consumer.enqueueEvents(ctx, tx, split.remaining)
		})
		if err == nil || len(first) == 0 || db.IsOutage(err) {
			break
		}
	}
	return err
}

func (p *Processor) deadLetterUndecodableRows(ctx context.Context) error {
	rowsByID, err := db.QueryMap[int64, []byte](ctx, p.db, `SELECT id, events FROM journal WHERE length(events) % $1 <> 0 ORDER BY id LIMIT $2`, bytesPerEvent, maxRowsPerBatch)
	if err != nil {
		return fmt.Errorf("list undecodable journal rows: %w", err)
	}
	for id, encoded := range rowsByID {
		// Storing is idempotent, so the two statements need no transaction.
		if err := p.outbox.StoreInvalidMessage(ctx, outbox.Notifications, fmt.Sprintf("journal@%d", id), nil, []byte(hex.EncodeToString(encoded)), errUndecodableRow); err != nil {
			return err
		}
		if _, err := p.db.Exec(ctx, `DELETE FROM journal WHERE id = $1`, id); err != nil {
			return fmt.Errorf("delete journal row %d: %w", id, err)
		}
		p.log.Error("moved an undecodable journal row to the dead letters", "row", id)
	}
	return nil
}
