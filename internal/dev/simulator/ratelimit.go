package simulator

import (
	"strings"

	"golang.org/x/time/rate"
)

// limit is a token bucket. Operations whose limits have the same name share it.
type limit struct {
	name      string
	burst     int
	perSecond rate.Limit
}

type bucketKey struct {
	place
	name string
}

func limitsOf(service Service, op operation) []limit {
	switch service {
	case APIGateway, APIGatewayV2:
		// AWS does not say whether the two APIs share a quota. Sharing is the harder case.
		limits := []limit{{"apigateway", 40, 10}}
		if op.writes() && strings.HasSuffix(op.name, "DomainName") {
			limits = append(limits, limit{"apigateway " + op.name, 1, 1.0 / 30})
		}
		return limits
	case ACM:
		perSecond := 5
		switch op.name {
		case "ImportCertificate":
			perSecond = 1
		case "DescribeCertificate", "DeleteCertificate", "GetCertificate", "ListTagsForCertificate":
			perSecond = 10
		}
		return []limit{{"acm " + op.name, perSecond, rate.Limit(perSecond)}}
	case ELB, ELBv2:
		category := limit{"mutating", 20, 3}
		switch {
		case !op.writes():
			category = limit{"describe", 40, 10}
		case strings.Contains(op.name, "Instances"):
			category = limit{"registration", 20, 4}
		case op.name == "CreateLoadBalancer", strings.Contains(op.name, "Subnets"), strings.Contains(op.name, "Zones"):
			category = limit{"intensive", 10, 0.2}
		}
		category.name += " " + string(service)
		return []limit{{string(service), 40, 10}, category}
	default:
		return nil
	}
}

// admit reports whether the rate limits let a call in. A throttled call spends no token.
func (s scope) admit(op operation) bool {
	if !s.config.RateLimits {
		return true
	}
	var buckets []*rate.Limiter
	for _, l := range limitsOf(s.service, op) {
		key := bucketKey{s.place, l.name}
		if s.buckets[key] == nil {
			s.buckets[key] = rate.NewLimiter(l.perSecond, l.burst)
		}
		// The margin absorbs rounding, so that a call exactly on time is let in.
		if s.buckets[key].TokensAt(s.now) < 1-1e-9 {
			return false
		}
		buckets = append(buckets, s.buckets[key])
	}
	for _, bucket := range buckets {
		bucket.ReserveN(s.now, 1)
	}
	return true
}
