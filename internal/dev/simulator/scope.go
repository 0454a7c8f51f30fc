package simulator

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// place is where an object lives. Global services have no region.
type place struct{ account, region string }

// scope is one call's view of the state: who asks, where and when.
type scope struct {
	*state
	place
	service   Service
	caller    identity
	now       time.Time
	requestID string
}

// scope must be called, and its result used, with s.mu held.
func (s *Simulator) scope(service Service, region, accessKey string) scope {
	account := cmp.Or(s.state.config.AccountID, DefaultAccountID)
	sc := scope{
		state:   &s.state,
		place:   place{account, cmp.Or(region, DefaultRegion)},
		service: service,
		now:     time.Now().UTC().Truncate(time.Millisecond),
	}
	sc.caller = identity{account, sc.globalARN("iam", "user/simulator"), "AIDASIMULATOR00000000"}
	if session, ok := s.state.sessions[accessKey]; ok {
		sc.caller, sc.account = session, session.account
	}
	return sc
}

func (s scope) global() place { return place{account: s.account} }

func (s scope) partition() string {
	switch {
	case strings.HasPrefix(s.region, "cn-"):
		return "aws-cn"
	case strings.HasPrefix(s.region, "us-gov-"):
		return "aws-us-gov"
	default:
		return "aws"
	}
}

func (s scope) arn(service, resource string) string {
	return fmt.Sprintf("arn:%s:%s:%s:%s:%s", s.partition(), service, s.region, s.account, resource)
}

func (s scope) globalARN(service, resource string) string {
	return fmt.Sprintf("arn:%s:%s::%s:%s", s.partition(), service, s.account, resource)
}

const (
	hexDigits  = "0123456789abcdef"
	lowerAlnum = "0123456789abcdefghijklmnopqrstuvwxyz"
	upperAlnum = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

func (s scope) newID(alphabet string, length int) string {
	id := make([]byte, length)
	for i := range id {
		id[i] = alphabet[s.ids.IntN(len(alphabet))]
	}
	return string(id)
}

func (s scope) newUUID() string {
	h := s.newID(hexDigits, 32)
	return strings.Join([]string{h[:8], h[8:12], h[12:16], h[16:20], h[20:]}, "-")
}

// record is what every stored object has.
type record struct {
	home   place
	tags   tagSet
	unread timer // runs while reads cannot see the object
}

func (s scope) newRecord(home place, tags tagSet) record {
	return record{home: home, tags: tags, unread: s.start(s.config.ReadLag)}
}

// visible counts a read of the object, and reports whether that read sees it.
func (s scope) visible(r *record) bool { return !s.tick(&r.unread) }

// page cuts one page out of items, and returns the token of the next, if any.
func page[T any](s scope, items []T, token *string, size *int32, defaultSize int) ([]T, *string, error) {
	from, limit := 0, defaultSize
	if token != nil && *token != "" {
		var err error
		if from, err = strconv.Atoi(strings.TrimPrefix(*token, "page-")); err != nil || from < 0 {
			return nil, nil, s.invalid("Invalid pagination token '%s'", *token)
		}
	}
	if size != nil {
		if *size < 1 {
			return nil, nil, s.invalid("The page size must be at least 1")
		}
		limit = int(*size)
	}
	if s.config.PageSize > 0 {
		limit = min(limit, s.config.PageSize)
	}
	from = min(from, len(items))
	if to := from + limit; to < len(items) {
		return items[from:to], new("page-" + strconv.Itoa(to)), nil
	}
	return items[from:], nil, nil
}

// apiError is an error that a service answers with.
type apiError struct {
	status        int
	code, message string
}

func (e *apiError) Error() string { return e.code + ": " + e.message }

func errorf(status int, code, format string, args ...any) *apiError {
	return &apiError{status, code, fmt.Sprintf(format, args...)}
}

// refusef returns an error with status 400, which most refusals have.
func refusef(code, format string, args ...any) error {
	return errorf(http.StatusBadRequest, code, format, args...)
}

// invalid returns the current service's error for bad input.
func (s scope) invalid(format string, args ...any) error {
	return refusef(services[s.service].invalid, format, args...)
}
