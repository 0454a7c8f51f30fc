package ledger

import (
	"regexp"
	"slices"
	"strings"
)

// kind is what an object is, in the words of its resource type: "cloudwatch log group".
type kind string

var (
	versionSuffix = regexp.MustCompile(`_v\d+(?:(?:alpha|beta)\d+)?$`)
	wordStart     = regexp.MustCompile(`([a-z0-9])([A-Z])`)
)

// Words splits a code or a type into lower-case words: "NoSuchBucket" gives "no such bucket".
func Words(name string) string {
	return strings.ToLower(strings.NewReplacer("_", " ", ".", " ").Replace(wordStart.ReplaceAllString(name, "$1 $2")))
}

// Kind returns what an object of a type is called: "load balancer" for aws_lb.
func Kind(resourceType string) string { return string(kindOf(resourceType, nil)) }

func kindOf(resourceType string, object Fields) kind {
	if manifest := object.Get("manifest.kind"); manifest != "" {
		return kind(Words(manifest))
	}
	_, name, _ := strings.Cut(versionSuffix.ReplaceAllString(resourceType, ""), "_")
	if among(name, "lb alb elb") {
		return "load balancer"
	}
	return kind(Words(name))
}

func (k kind) words() []string { return strings.Split(string(k), " ") }

// spoken leaves out a service's name that people do not say.
func (k kind) spoken() string {
	if service, rest, ok := strings.Cut(string(k), " "); ok && among(service, "acm cloudwatch dynamodb iam lambda s3 secretsmanager sns sqs") {
		return rest
	}
	return string(k)
}

// noun is the kind's last word.
func (k kind) noun() string { return string(k[strings.LastIndexByte(string(k), ' ')+1:]) }

// has reports whether a word of an error can stand for the kind, or for the
// object that it is a part of. Kubernetes writes "serviceaccount" as one word.
func (k kind) has(word string) bool {
	word = singular(word)
	return slices.ContainsFunc(k.words(), func(own string) bool { return singular(own) == word }) ||
		len(word) > len(k.noun()) && strings.HasSuffix(strings.ReplaceAll(string(k), " ", ""), word)
}

// isCalled reports whether words[i] calls an object of this kind by its noun. A
// noun that many kinds share must not follow another kind's word: a log group is
// no security group.
func (k kind) isCalled(words []word, i int) bool {
	noun := singular(words[i].lower)
	switch {
	case noun == "policy" && strings.HasSuffix(string(k), "policy attachment"):
		return true
	case noun != singular(k.noun()):
		return len(noun) > len(k.noun()) && strings.HasSuffix(noun, k.noun()) && k.has(noun)
	case i == 0 || !among(noun, "group policy rule table gateway profile configuration pool stream definition endpoint"):
		return true
	}
	before := words[i-1].lower
	return isGrammar(before) || k.has(before)
}

// isKind reports whether errors commonly call a kind of object by this word.
func isKind(word string) bool {
	return among(singular(word), "account alias bucket bus certificate cluster configmap database domain function gateway group "+
		"instance key namespace parameter pod policy pool profile queue repository role rule secret serviceaccount stream "+
		"subnet table template topic user volume vpc zone")
}

func singular(word string) string {
	switch {
	case strings.HasSuffix(word, "ies"):
		return strings.TrimSuffix(word, "ies") + "y"
	case among(word, "buses aliases addresses classes"):
		return strings.TrimSuffix(word, "es")
	case strings.HasSuffix(word, "ss"), strings.HasSuffix(word, "us"), word == "alias":
		return word
	}
	return strings.TrimSuffix(word, "s")
}
