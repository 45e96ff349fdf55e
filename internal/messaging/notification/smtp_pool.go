package notification

import (
	"context"
	"errors"
	"sync"
	"time"

	"luckyday/internal/platform/outbox"
)

const (
	// smtpIdleTimeout is short, because an idle connection counts towards the provider's limit.
	smtpIdleTimeout = 5 * time.Second
	// slotWaitTimeout bounds the time between reading a recipient's state and sending to them.
	slotWaitTimeout = 10 * time.Second
	// slotSuspension is how long the pool stays one connection smaller after it is throttled.
	slotSuspension = time.Minute
)

// smtpPool reuses sessions and limits their number. It shrinks while the server throttles it, because
// the provider's connection limit is shared with other workers and programs.
type smtpPool struct {
	server *smtpServer
	// slots holds one element for each send in progress and each suspended slot.
	slots chan struct{}

	mu             sync.Mutex
	idleSessions   []idleSession
	suspendedCount int
}

type idleSession struct {
	*smtpSession
	releasedAt time.Time
}

func newSMTPPool(server *smtpServer, maxConnections int) *smtpPool {
	return &smtpPool{server: server, slots: make(chan struct{}, maxConnections)}
}

// errNoFreeConnection reschedules a job that made no attempt.
var errNoFreeConnection = outbox.NewRescheduleError(time.Time{})

func (p *smtpPool) send(ctx context.Context, envelope smtpEnvelope) error {
	for {
		select {
		case p.slots <- struct{}{}:
		case <-time.After(slotWaitTimeout):
			return errNoFreeConnection
		case <-ctx.Done():
			return errNoFreeConnection
		}
		err := p.sendOnSession(ctx, envelope)
		failure, _ := errors.AsType[smtpError](err)
		if isThrottled := isChannelError(err) && failure.code/100 == 4; !isThrottled || !p.trySuspendSlot() {
			<-p.slots
			return err
		}
	}
}

// trySuspendSlot releases the caller's slot after slotSuspension. It returns false for the last slot.
func (p *smtpPool) trySuspendSlot() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.suspendedCount == cap(p.slots)-1 {
		return false
	}
	p.suspendedCount++
	time.AfterFunc(slotSuspension, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.suspendedCount--
		<-p.slots
	})
	return true
}

func (p *smtpPool) sendOnSession(ctx context.Context, envelope smtpEnvelope) error {
	if session := p.takeIdleSession(); session != nil {
		// A server closes a session that was idle or has sent its limit of messages, which the next MAIL
		// command detects.
		err := p.sendAndRelease(ctx, session, envelope)
		if failure, ok := errors.AsType[smtpError](err); !ok || failure.step != stepMail {
			return err
		}
	}
	session, err := p.server.openSession(ctx)
	if err != nil {
		return err
	}
	return p.sendAndRelease(ctx, session, envelope)
}

func (p *smtpPool) sendAndRelease(ctx context.Context, session *smtpSession, envelope smtpEnvelope) error {
	if err := session.send(ctx, envelope); err != nil {
		session.quit()
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idleSessions = append(p.idleSessions, idleSession{session, time.Now()})
	time.AfterFunc(smtpIdleTimeout, func() { p.closeIdleSessions(smtpIdleTimeout) })
	return nil
}

// takeIdleSession returns the most recently used session, or nil if none is idle.
func (p *smtpPool) takeIdleSession() *smtpSession {
	p.mu.Lock()
	defer p.mu.Unlock()
	lastIndex := len(p.idleSessions) - 1
	if lastIndex < 0 {
		return nil
	}
	session := p.idleSessions[lastIndex]
	p.idleSessions = p.idleSessions[:lastIndex]
	return session.smtpSession
}

// closeIdleSessions closes the sessions that have been idle for at least minIdleTime. It holds p.mu
// throughout, so that no replacement connects before they are closed.
func (p *smtpPool) closeIdleSessions(minIdleTime time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(p.idleSessions) > 0 && time.Since(p.idleSessions[0].releasedAt) >= minIdleTime {
		p.idleSessions[0].quit()
		p.idleSessions = p.idleSessions[1:]
	}
}
