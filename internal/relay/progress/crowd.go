package progress

import (
	"runtime/debug"
	"slices"
	"time"
)

// A line is held back so that changes with the same news can share it: until a
// lull in the news, and no longer than longestDelay.
const (
	lull         = time.Second
	longestDelay = 5 * time.Second
)

type event uint8

const (
	waiting event = iota
	stillWaiting
	wentThrough
	gaveUp
)

// crowd is the same for waits that may share a line.
type crowd struct {
	verb, typeName, rule string
	vouched              bool
}

func (w *Wait) crowd() crowd {
	return crowd{w.object.verb(), w.object.typeName(), w.rule.Name, w.vouched}
}

// crowdOf returns the open waits of w's crowd.
func (l *Log) crowdOf(w *Wait) []*Wait {
	own := w.crowd()
	return slices.DeleteFunc(slices.Clone(l.open), func(other *Wait) bool { return other.crowd() != own })
}

// news is what the members of a line have in common.
type news struct {
	crowd
	event event
	why   string
}

// line is a message that has not been printed yet.
type line struct {
	news
	members []member
}

// member is a wait as it stood when it joined a line.
type member struct {
	standing
	wait *Wait
	at   time.Time
}

type queue struct {
	lines       []*line
	oldest, due time.Time
	timer       *time.Timer
}

// tell queues an event, and prints the queue unless more news comes within patience.
func (l *Log) tell(patience time.Duration, e event, waits ...*Wait) {
	q, now := &l.queue, time.Now()
	if len(q.lines) == 0 {
		q.oldest = now
	}
	for _, w := range waits {
		n := news{w.crowd(), e, w.ending.Why}
		at := slices.IndexFunc(q.lines, func(queued *line) bool { return queued.news == n })
		if at < 0 {
			at, q.lines = len(q.lines), append(q.lines, &line{news: n})
		}
		if joined := q.lines[at]; !slices.ContainsFunc(joined.members, func(m member) bool { return m.wait == w }) {
			joined.members = append(joined.members, member{w.standing, w, now})
		}
	}

	delay := min(patience, q.oldest.Add(longestDelay).Sub(now))
	q.due = now.Add(delay)
	if q.timer != nil {
		q.timer.Stop()
	}
	if delay <= 0 {
		l.flushIfDue()
		return
	}
	q.timer = time.AfterFunc(delay, func() {
		defer l.survive()
		l.mu.Lock()
		defer l.mu.Unlock()
		l.flushIfDue()
	})
}

// flushIfDue is called again by each lookup of an address that holds it up.
func (l *Log) flushIfDue() {
	unnamed := func(queued *line) bool {
		return slices.ContainsFunc(queued.members, func(m member) bool { return !m.wait.named })
	}
	if !time.Now().Before(l.queue.due) && !slices.ContainsFunc(l.queue.lines, unnamed) {
		l.flush()
	}
}

func (l *Log) flush() {
	lines := l.queue.lines
	l.queue.lines = nil
	// A late member may have joined a line that was queued before its own start.
	slices.SortStableFunc(lines, func(a, b *line) int { return int(a.event) - int(b.event) })
	for _, queued := range lines {
		message := queued.String()
		if advice := queued.advice(); advice != "" && l.firstTime(advice) {
			message += " " + advice
		}
		l.print(message)
	}
}

// survive is deferred by the log's own goroutines, where a panic would end the run.
func (l *Log) survive() {
	if p := recover(); p != nil {
		l.Say("internal error; some progress is not shown: panic: %v\n%s", p, debug.Stack())
	}
}
