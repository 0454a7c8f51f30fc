package retry_test

import (
	"testing"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

func TestWholeWordsPassOverNames(t *testing.T) {
	for message, want := range map[string]bool{
		"Limit reached":                              true,
		"over its limits.":                           true,
		"it isn't in the limit, and can't be":        true,
		`failed: "it is over the limit for now"`:     true,
		`{"message":"Limit reached"}`:                true,
		"it failed (limit reached for this account)": true,
		`message: "the queue 'a limit b' is full"`:   false,
		`the alarm "web is over the limit for now"`:  false,
		"rate-limit":                 false,
		"limit_checker":              false,
		"limit.example.com":          false,
		"LimitChecker":               false,
		"role/limit":                 false,
		"function:limit":             false,
		"the queue ‘limit’":          false,
		`the queue "my limit queue"`: false,
		"the queues [a, limit, b]":   false,
		"the queue (limit)":          false,
	} {
		f := retry.Failure{Code: "X", Message: message}
		equal(t, message, matches(t, retry.Rule{Message: "quota|limit", WholeWords: true}, f), want)
		equal(t, message+", as an exception", matches(t, retry.Rule{Codes: []string{"X"}, Except: "limit", WholeWords: true}, f), !want)
		equal(t, message+", in the whole text", matches(t, retry.Rule{Message: "limit"}, f), true)
	}
}
