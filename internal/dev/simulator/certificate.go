package simulator

import (
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	acmtypes "github.com/aws/aws-sdk-go-v2/service/acm/types"
)

// certificate is an ACM certificate or an IAM server certificate.
type certificate struct {
	record
	material
	arn     string
	created time.Time
	seeded  bool

	lag       Lag
	lagEpoch  int
	lags      map[Service]*timer
	holds     []*hold
	outsiders []string

	iamID, iamName, iamPath string

	detail                       acmtypes.CertificateDetail
	token                        string
	validation, records, renewal timer
}

// hold is one object's use of a certificate.
type hold struct {
	owner    string // the object's ARN
	shown    string // what InUseBy calls it
	released bool
	release  timer
}

func (c *certificate) isIAM() bool { return c.iamID != "" }

func (c *certificate) is(ref string) bool { return ref == c.arn || c.isIAM() && ref == c.iamID }

func (s scope) addCertificate(home place, arn string, m material) *certificate {
	c := &certificate{record: s.newRecord(home, tagSet{}), material: m, arn: arn, created: s.now}
	s.setLag(c, s.config.Lag)
	s.certificates = append(s.certificates, c)
	return c
}

func (s scope) addIAMCertificate(name, path string, m material) *certificate {
	c := s.addCertificate(s.global(), s.globalARN("iam", "server-certificate"+path+name), m)
	c.iamID, c.iamName, c.iamPath = "ASCA"+s.newID(upperAlnum, 17), name, path
	return c
}

// certificate finds one by ARN or IAM id, in any account and region.
func (s scope) certificate(ref string) *certificate {
	return find(s.certificates, func(c *certificate) bool { return c.is(ref) })
}

func (s scope) certificateObjects() []Object {
	var objects []Object
	for _, c := range s.certificates {
		o := c.object(KindACMCertificate, c.arn, c.arn, nil, func() { s.certificates = without(s.certificates, c) })
		o.Seeded = c.seeded
		if c.isIAM() {
			o.Kind, o.ID = KindIAMCertificate, c.iamID
		}
		objects = append(objects, o)
		if c.detail.Type == acmtypes.CertificateTypeAmazonIssued && s.status(c) == acmtypes.CertificateStatusIssued {
			o.Kind, o.Certificates = KindACMValidation, []string{c.arn}
			objects = append(objects, o)
		}
	}
	return objects
}

func (s scope) setLag(c *certificate, lag Lag) {
	c.lag, c.lagEpoch, c.lags = lag, s.epoch, map[Service]*timer{}
}

// lagging counts a call that hands c to the current service, and reports whether that call misses it.
func (s scope) lagging(c *certificate) bool {
	if c.lagEpoch != s.epoch {
		return false
	}
	if c.lags[s.service] == nil {
		c.lags[s.service] = new(s.start(Delay{For: c.lag.For, Calls: c.lag.Calls, Forever: c.lag.Forever}))
	}
	return s.tick(c.lags[s.service]) && s.flaps.Float64() >= c.lag.Flap
}

// use records that owner now serves exactly the given certificates.
func (s scope) use(owner, shown string, refs []string) {
	for _, c := range s.certificates {
		i := slices.IndexFunc(c.holds, func(h *hold) bool { return h.owner == owner && !h.released })
		switch wanted := slices.ContainsFunc(refs, c.is); {
		case wanted && i < 0:
			c.holds = append(c.holds, &hold{owner: owner, shown: shown})
		case !wanted && i >= 0:
			c.holds[i].released, c.holds[i].release = true, s.start(s.config.ReleaseLag)
		}
	}
}

// users returns what uses c. The check is s.running for a read and s.tick for an attempt to delete.
func (c *certificate) users(check func(*timer) bool) []string {
	users := append([]string{}, c.outsiders...)
	for _, h := range c.holds {
		if !h.released || check(&h.release) {
			users = union(users, h.shown)
		}
	}
	return users
}

// demand is what a consumer asks of a certificate.
type demand struct {
	region  string                  // where an ACM certificate must be
	iam     bool                    // IAM certificates are taken, by ARN
	names   []string                // what it must cover
	badKeys []acmtypes.KeyAlgorithm // refused in an ACM certificate
}

type verdict int

const (
	usable verdict = iota
	malformed
	wrongRegion
	wrongAccount
	missing
	lagging
	pending
	unusable // revoked, expired, failed and the like
	badKey
	uncovered
)

// vet judges the certificate with the given ARN for the current service.
func (s scope) vet(ref string, d demand) verdict {
	parsed, err := arn.Parse(ref)
	switch {
	case err != nil, parsed.Service != "acm" && (parsed.Service != "iam" || !d.iam):
		return malformed
	case parsed.Service == "acm" && parsed.Region != d.region:
		return wrongRegion
	case parsed.AccountID != s.account:
		return wrongAccount
	}
	c := s.certificate(ref)
	if c == nil {
		return missing
	}
	switch status := s.status(c); {
	case status == acmtypes.CertificateStatusPendingValidation:
		return pending
	case status != acmtypes.CertificateStatusIssued:
		return unusable
	case s.lagging(c):
		return lagging
	case !c.isIAM() && slices.Contains(d.badKeys, c.key):
		return badKey
	case !c.covers(d.names):
		return uncovered
	default:
		return usable
	}
}

// covers reports whether the certificate is good for every host. A wildcard stands for exactly one label.
func (m material) covers(hosts []string) bool {
	for _, host := range lowerNames(hosts) {
		_, parent, _ := strings.Cut(host, ".")
		if !slices.Contains(m.names, host) && !slices.Contains(m.names, "*."+parent) {
			return false
		}
	}
	return true
}
