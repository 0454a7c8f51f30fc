package retry

import (
	"errors"
	"fmt"
	"regexp"
	"time"
)

// Family groups rules that wait for the same kind of thing, so that they can
// be tuned together. Any name will do. The three below also change behaviour:
// their tries count towards [Options.MaxTries], and their failures do not stop
// the clock of the rule that a call was already waiting under.
type Family string

// The families of faults in reaching a service.
const (
	FamilyThrottling  Family = "throttling"
	FamilyServerError Family = "server-error"
	FamilyNetwork     Family = "network"
)

func (f Family) transport() bool {
	return f == FamilyThrottling || f == FamilyServerError || f == FamilyNetwork
}

// CodeNone stands in [Rule.Codes] for a failure that has a service and a message
// but has lost its code, and whose outcome is not [Unknown].
const CodeNone = "(none)"

// Rule says which failures are worth waiting on, and for how long.
//
// A failure matches when it meets every condition that is set. Letter case
// never matters. A failure that names no service or operation, as in text from
// an old SDK, meets those two conditions only if the rule has both Codes and
// Message.
type Rule struct {
	// Name identifies the rule in errors, logs and settings. It holds lower-case
	// letters, digits, dots, hyphens and underscores.
	Name   string
	Family Family

	// Services, Operations, Codes and Statuses each match if any entry does.
	// Spaces and punctuation in a service's name are ignored. An operation may
	// start or end with *.
	Services   []string
	Operations []string
	Codes      []string
	Statuses   []int

	// NeedsOperation keeps the rule from a failure that names no operation. It is
	// for a message that means something else when another call gives it.
	NeedsOperation bool

	// Message is a regular expression that must be found in the message, and
	// Except one that must not. Beforehand, curly quotes and dashes in the message
	// are straightened and each run of white space becomes one space.
	Message string
	Except  string

	// WholeWords keeps the names in a message from deciding anything. Message
	// and Except must then match whole words, but for a last "s" and closing
	// punctuation. An ARN, a path, a hyphenated word and a name in quotes or
	// brackets are one word each: `limit` is not found in rate-limit or 'limit'.
	WholeWords bool

	// If must hold for the error. That may come wrapped, so test it with
	// [errors.Is] or [errors.As]. It can be called more than once, and concurrently.
	If func(error) bool `json:"-"`

	// Phases limits the rule to some phases. Zero means all.
	Phases Phase

	// AfterWrite limits the rule to an operation in which a call has already
	// changed something. It tells an object that is not visible yet from one
	// that was looked up before it was made. See [Begin].
	AfterWrite bool

	// Recently limits the rule to a failure whose [Failure.Recently] holds one of
	// these. Zero asks for none.
	Recently Recent

	// Rebuild marks a failure that the same request would meet again, such as a
	// stale ETag. The rule passes over a [Call.Verbatim] call, and applies to the
	// step around it that builds the request.
	Rebuild bool

	// Budget is how long the rule may hold up an operation, in all. Work done
	// between its waits does not count. A last try is sent when it ends.
	Budget time.Duration
	Pace   Pace

	// Final makes a match fail at once, even if a later rule would wait.
	Final bool

	// Hold marks a rule that matches no failure. It lends its budget and pace to
	// [Evidence] that holds a call back.
	Hold bool

	// Disabled switches the rule off. Opt-in rules are shipped this way.
	Disabled bool

	// Reason is a sentence that tells the user what the failure means, and
	// Advice one that says what to do if it lasts.
	Reason string
	Advice string

	// Source is the address of a page that documents or reports the failure.
	Source string
}

var ruleName = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]*$`)

// Validate reports whether [New] would accept r. It refuses a rule that
// matches every failure, and one that waits without a bound.
func (r Rule) Validate() error {
	_, err := compile(r)
	return err
}

func compile(r Rule) (*compiledRule, error) {
	c := newCompiledRule(r)
	var err error
	if c.message, err = parsePattern(r.Message, r.WholeWords); err != nil {
		return nil, fmt.Errorf("rule %q: message: %w", r.Name, err)
	}
	if c.except, err = parsePattern(r.Except, r.WholeWords); err != nil {
		return nil, fmt.Errorf("rule %q: except: %w", r.Name, err)
	}
	if err := c.check(); err != nil {
		return nil, fmt.Errorf("rule %q: %w", r.Name, err)
	}
	return c, nil
}

func (c *compiledRule) check() error {
	selective := c.If != nil || len(c.Codes) > 0 || len(c.Statuses) > 0 || c.message != nil && !c.message.matchesAnything()
	switch {
	case !ruleName.MatchString(c.Name):
		return errors.New("a name needs lower-case letters or digits, and may also hold dots, hyphens and underscores")
	case c.Phases&^allPhases != 0:
		return fmt.Errorf("phases %#x is not a set of Create, Update, Delete and Read", uint8(c.Phases))
	case c.Recently&^allRecent != 0:
		return fmt.Errorf("recently %#x is not a set of Created, Deleted and Granted", uint8(c.Recently))
	case c.Hold && (selective || c.Final):
		return errors.New("a hold rule matches no failure, so it takes no codes, statuses or message and cannot be final")
	case !c.Hold && !selective:
		return errors.New("it would match every error: give it codes, statuses or a message that not every error has")
	case !c.Final && c.Budget <= 0:
		return errors.New("it has no bound: give it a budget above zero")
	}
	for _, list := range [...][]string{c.Services, c.Operations, c.Codes} {
		for _, entry := range list {
			if entry == "" {
				return errors.New("a service, operation or code is empty")
			}
		}
	}
	return c.Pace.validate()
}
