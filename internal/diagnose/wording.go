package diagnose

import (
	"regexp"
	"strings"
	"sync"
)

// lazy keeps the cost of compiling a pattern out of the provider's start-up.
func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func anyOf(phrases ...string) string { return strings.Join(phrases, "|") }

// The ways of saying that an object is missing: after naming it, and before.
var (
	saidAfter = anyOf(
		`(does not|doesn't|did not|do not|no longer) (seem to |appear to )?exists?`,
		`not found`,
		`(wasn't|isn't) found`,
		`(cannot|can not|can't|could not|couldn't|unable to) be (found|located|resolved|retrieved)`,
		`(is|was) (unknown|non-?existent)`,
		`(is not|isn't|was not) (yet |a )?(known|visible|recogni[sz]ed|registered|present)`,
		`(is|are) missing\.?$`,
		`empty (result|output)`,
	)
	saidBefore = anyOf(
		`(cannot|can not|can't|could not|couldn't|did not|unable to|not able to|failed to) (find|locate|resolve)`,
		`no such`,
		`no matching`,
		`there is no`,
		`non-?existent`,
		`no( [^ ]+){1,4} (was |were )?(found|exists|matched|named|with (the )?(name|id|arn))`,
		`returned (no|0) results`,
		`unknown [a-z]+`,
	)

	// These find the words before which, or after which, the missing object is named.
	missingBefore = lazy(`(?i)\b(?:` + saidAfter + `)(?:\b|$)`)
	missingAfter  = lazy(`(?i)\b(?:(?:cannot|can not|can't|could not|couldn't|did not|unable to|not able to|failed to) (?:find|locate|resolve)|` +
		`no such|no matching|there is no|non-?existent|unknown|no)(?:$|[\s:])`)
	miss = lazy(`(?i)\b(?:` + saidAfter + `|` + saidBefore + `)(?:\b|$)`)
)

func isMiss(text string) bool { return miss().MatchString(prose(text)) }

var name = lazy(`"[^"\s]*"|'[^'\s]*'|\([^()\s]*\)|\[[^\[\]\s]*\]|\S*\w[-_/@=.]\w\S*[^\s:,.]`)

// prose takes the names and addresses out of a text, so that they decide nothing.
func prose(text string) string { return name().ReplaceAllString(text, "x") }

// doing matches a clause that starts by saying what the provider was busy with.
func doing(start, verbs string) string {
	return `(?im)(?:` + start + `)\s*(?:error:?\s+)?(?:(?:while|when)\s+|(?:failed|unable)\s+to\s+|could\s+not\s+|cannot\s+)?(?:` + verbs + `)\b`
}

const (
	lineStart   = `^`
	clauseStart = `^|[:;,] `
	readVerbs   = `read(?:ing)?|retriev(?:e|ing)|describ(?:e|ing)|get(?:ting)?|list(?:ing)?|refresh(?:ing)?|fetch(?:ing)?|finding`
)

var (
	waitWords    = lazy(`(?i)\b(?:wait(?:ing|ed)? (?:for|to|on|until)|while waiting|error waiting|waiter|polling|unexpected state|timed out waiting)\b`)
	leadingRead  = lazy(doing(`\A`, readVerbs))
	anyRead      = lazy(doing(clauseStart, readVerbs) + `|\bread(?:ing)?[ -]back\b`)
	getRequest   = lazy(`\b(?:Get|GET|Head|HEAD) "?(?:https?:/)?/`)
	laterWrite   = lazy(doing(lineStart, `tag(?:ging)?|updat(?:e|ing)|modify(?:ing)?|setting|attaching|configuring|enabling|starting`))
	afterCreate  = lazy(`(?i)\bafter (?:its |the )?(?:creat|post\b|writ)|\b(?:was|been|successfully) created\b|\bcreated,? but\b`)
	leadingMaker = lazy(`(?i)\A(?:error:? )?creating\b`)
	lostReply    = lazy(`(?i)timed out|\btime ?out\b|deadline exceeded|connection (?:was )?(?:reset|closed|lost)|broken pipe|\bEOF\b|` +
		`internal (?:server )?error|bad gateway|service unavailable`)
)

// providersWords returns what the provider put before the SDK's error, without names.
func providersWords(text string) string {
	lead, _, _ := strings.Cut(text, "operation error ")
	return prose(lead)
}
