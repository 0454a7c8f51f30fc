package retry

import (
	"container/list"
	"context"
	"math"
	"sync"
	"time"
)

// queueKey says what a queue's calls are waiting for.
type queueKey struct {
	rule                    *compiledRule
	service, scope, subject string
}

// queues holds an engine's shared queues. One lock guards them and their waiters.
type queues struct {
	mu    sync.Mutex
	byKey map[queueKey]*queue
}

// queue lets calls that wait for the same thing take turns to probe. Only the
// call at the front runs a timer for that, so the cost of a probe does not grow
// with the number of calls, and the queue needs no goroutine.
type queue struct {
	owner   *queues
	key     queueKey
	pace    Pace
	jitter  *jitter
	members int       // waiting, released or in flight
	line    list.List // of *waiter, next prober first
	since   time.Time // when the present refusals began
	probeAt time.Time // when the front may probe
	clearAt time.Time // when the last released call is due
	flowing bool      // calls are going one by one, and the last got through
}

// waiter is one call's membership of a queue.
type waiter struct {
	queue     *queue
	spot      *list.Element // nil unless in line
	probing   bool
	releaseAt time.Time // zero unless released
	notBefore time.Time
	wake      chan struct{}
}

// join adds a member to the queue for key. With no subject, the queue is the member's own.
func (qs *queues) join(key queueKey, since time.Time, j *jitter) *waiter {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	q := qs.byKey[key]
	if q == nil {
		q = &queue{owner: qs, key: key, pace: key.rule.Pace.WithDefaults(), jitter: j, since: since}
		if key.subject != "" {
			if qs.byKey == nil {
				qs.byKey = map[queueKey]*queue{}
			}
			qs.byKey[key] = q
		}
	}
	q.members++
	return &waiter{queue: q, wake: make(chan struct{}, 1)}
}

// refused puts w at the back of the line.
func (w *waiter) refused(notBefore time.Time) {
	q := w.queue
	q.owner.mu.Lock()
	defer q.owner.mu.Unlock()
	w.stepOut()
	if w.probing || q.line.Len() == 0 {
		q.schedule(1)
	}
	q.probeAt = later(q.probeAt, notBefore)
	w.probing, w.releaseAt, w.notBefore = false, time.Time{}, notBefore
	w.spot = q.line.PushBack(w)
	q.wakeFront()
}

// await reports whether w's turn came before until, and before ctx ended.
func (w *waiter) await(ctx context.Context, until time.Time) bool {
	timer := time.NewTimer(time.Until(until))
	defer timer.Stop()
	for {
		turn, due := w.claimTurn()
		if due || !time.Now().Before(until) {
			return due
		}
		if turn.IsZero() {
			turn = until
		}
		timer.Reset(time.Until(earlier(turn, until)))
		select {
		case <-timer.C:
		case <-w.wake:
		case <-ctx.Done():
			return false
		}
	}
}

// claimTurn takes w's turn if it has come. Otherwise it returns when that will
// be, or the zero time while others are ahead.
func (w *waiter) claimTurn() (turn time.Time, due bool) {
	q := w.queue
	q.owner.mu.Lock()
	defer q.owner.mu.Unlock()
	now := time.Now()
	switch {
	case !w.releaseAt.IsZero():
		return w.releaseAt, !now.Before(w.releaseAt)
	case w.spot != q.line.Front():
		return time.Time{}, false
	case now.Before(q.probeAt), now.Before(w.notBefore):
		return later(q.probeAt, w.notBefore), false
	}
	// A probe that is slow to come back holds up the next for one longest pause at most.
	w.probing, q.probeAt = true, now.Add(q.pace.Max)
	if q.flowing {
		q.probeAt = now.Add(q.pace.Spacing)
	}
	w.stepOut()
	return now, true
}

// gotThrough releases the line if w was its probe.
func (w *waiter) gotThrough() {
	q := w.queue
	q.owner.mu.Lock()
	defer q.owner.mu.Unlock()
	w.stepOut()
	if !w.probing {
		return
	}
	w.probing = false
	q.since = time.Now()
	if q.pace.Burst == 1 {
		// A quota counts from when a call arrived. Times fixed in advance would put
		// a call too early whenever it travelled faster than the one before.
		q.flowing, q.probeAt = true, q.since.Add(q.pace.Spacing)
		q.wakeFront()
		return
	}
	q.clearAt = later(q.clearAt, q.since)
	for sent := 1; q.line.Len() > 0; sent++ {
		if sent >= q.pace.Burst {
			q.clearAt = q.clearAt.Add(q.pace.Spacing)
		}
		next := q.front()
		q.line.Remove(next.spot)
		next.spot, next.releaseAt = nil, later(q.clearAt, next.notBefore)
		next.signal()
	}
}

// leave ends w's membership, and hands over if it was probing. After a probe
// that was throttled, the next one waits twice as long.
func (w *waiter) leave(throttled bool) {
	q := w.queue
	q.owner.mu.Lock()
	defer q.owner.mu.Unlock()
	if w.probing {
		if throttled {
			q.schedule(2)
		} else {
			q.schedule(1)
		}
		q.wakeFront()
	}
	w.stepOut()
	if q.members--; q.members == 0 {
		delete(q.owner.byKey, q.key)
	}
}

func (q *queue) throttled() bool { return q.key.rule.Family == FamilyThrottling }

// paces reports whether q stands for a quota on the failed call that is at least
// as tight as the rule's pace. A second queue would only compete for that quota.
func (q *queue) paces(rule *compiledRule, f *Failure) bool {
	return q.throttled() && q.key.service == f.Service && q.key.subject == f.Operation &&
		q.pace.Burst == 1 && q.pace.Spacing >= rule.Pace.WithDefaults().Max
}

// schedule sets the next probe so many pauses from now, and after any release under way.
func (q *queue) schedule(pauses int) {
	now := time.Now()
	waited := now.Sub(q.since)
	if !q.throttled() {
		waited = time.Duration(float64(waited) / math.Sqrt(float64(q.members)))
	}
	q.flowing = false
	q.probeAt = later(now.Add(time.Duration(pauses)*q.pace.pause(waited, q.jitter)), q.clearAt.Add(q.pace.Spacing))
}

func (w *waiter) stepOut() {
	if w.spot == nil {
		return
	}
	q := w.queue
	wasFront := w.spot == q.line.Front()
	q.line.Remove(w.spot)
	if w.spot = nil; wasFront {
		q.wakeFront()
	}
}

func (q *queue) front() *waiter {
	w, _ := q.line.Front().Value.(*waiter)
	return w
}

func (q *queue) wakeFront() {
	if q.line.Len() > 0 {
		q.front().signal()
	}
}

func (w *waiter) signal() {
	select {
	case w.wake <- struct{}{}:
	default:
	}
}
