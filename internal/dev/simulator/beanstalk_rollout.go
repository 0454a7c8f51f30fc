package simulator

import (
	"fmt"
	"slices"

	beanstalk "github.com/aws/aws-sdk-go-v2/service/elasticbeanstalk"
	"github.com/aws/aws-sdk-go-v2/service/elasticbeanstalk/types"
)

// rollout is a launch, update or termination. Its outcome is decided when it begins, and shown when it ends.
type rollout struct {
	info      types.EnvironmentDescription
	options   options
	failure   string // the ERROR event that it ends with, if any
	requestID string
}

// FailRollout makes the next Beanstalk launch or update end in an ERROR event with
// this message. Each call adds one failure. A failed update is rolled back. A failed
// launch never becomes Ready, and can only be terminated.
func (s *Simulator) FailRollout(message string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.state.rolloutFailures = append(s.state.rolloutFailures, message)
}

// plan returns the rollout of a change to e's options, or the reason to refuse it.
func (a beanstalkAPI) plan(e *environment, set []types.ConfigurationOptionSetting, remove []types.OptionSpecification) (*rollout, error) {
	next, err := a.changeOptions(e.options, set, remove)
	if err != nil {
		return nil, err
	}
	r := &rollout{info: e.info, options: next}
	for _, arn := range without(next.certificates(), e.options.certificates()...) {
		if a.vet(arn, demand{region: a.region, iam: true}) == usable {
			continue
		}
		lag := a.config.Lag
		if c := a.certificate(arn); c != nil {
			lag = c.lag
		}
		if !lag.Events {
			return nil, invalidOption("Server Certificate not found for the key: %s", arn)
		}
		verb := "Updating"
		if e.rollout == nil {
			verb = "Creating"
		}
		r.failure = fmt.Sprintf("%s Load Balancer listener failed Reason: Certificate '%s' not found "+
			"(Service: AmazonElasticLoadBalancing; Status Code: 400; Error Code: CertificateNotFound)", verb, arn)
		return r, nil
	}
	if len(a.rolloutFailures) > 0 {
		r.failure, a.rolloutFailures = a.rolloutFailures[0], a.rolloutFailures[1:]
	}
	return r, nil
}

// begin starts a rollout, and returns the environment as the reply shows it.
func (a beanstalkAPI) begin(e *environment, status types.EnvironmentStatus, r *rollout) *types.EnvironmentDescription {
	r.requestID = a.requestID
	e.rollout, e.busy, e.stackFailed = r, a.start(a.config.Transition), false
	e.info.Status, e.info.DateUpdated = status, new(a.now)
	a.event(e, types.EventSeverityInfo, map[types.EnvironmentStatus]string{
		types.EnvironmentStatusLaunching:   "createEnvironment is starting.",
		types.EnvironmentStatusUpdating:    "Environment update is starting.",
		types.EnvironmentStatusTerminating: "terminateEnvironment is starting.",
	}[status])
	if r.failure == "" {
		a.use(*e.info.EnvironmentArn, *e.info.EnvironmentArn, union(e.options.certificates(), r.options.certificates()...))
	}
	reply := e.info
	a.advance(e)
	return &reply
}

// advance ends e's rollout if its time has come.
func (s scope) advance(e *environment) {
	r, status := e.rollout, e.info.Status
	if status == types.EnvironmentStatusReady || !e.alive() || e.stackFailed || s.running(&e.busy) {
		return
	}
	end := types.EnvironmentStatusReady
	switch {
	case status == types.EnvironmentStatusTerminating:
		end, e.options = types.EnvironmentStatusTerminated, nil
		s.event(e, types.EventSeverityInfo, "terminateEnvironment completed successfully.")
	case r.failure == "":
		e.info, e.options = r.info, r.options
		e.info.Health = types.EnvironmentHealthGreen
		if status == types.EnvironmentStatusLaunching {
			s.event(e, types.EventSeverityInfo, "Successfully launched environment: "+*e.info.EnvironmentName)
		} else {
			s.event(e, types.EventSeverityInfo, "Environment update completed successfully.")
		}
	case status == types.EnvironmentStatusLaunching:
		e.stackFailed = true
		s.event(e, types.EventSeverityError, "Stack named 'awseb-"+*e.info.EnvironmentId+"-stack' aborted operation. "+
			"Current state: 'CREATE_FAILED'  Reason: The following resource(s) failed to create: [AWSEBV2LoadBalancerListener443].")
		s.event(e, types.EventSeverityError, r.failure)
		return
	default:
		s.event(e, types.EventSeverityError, r.failure)
		s.event(e, types.EventSeverityError, "Failed to deploy configuration.")
	}
	e.info.Status, e.info.DateUpdated = end, new(s.now)
	s.use(*e.info.EnvironmentArn, *e.info.EnvironmentArn, e.options.certificates())
}

func (s scope) event(e *environment, severity types.EventSeverity, message string) {
	e.events = append(e.events, types.EventDescription{
		ApplicationName: e.info.ApplicationName, EnvironmentName: e.info.EnvironmentName,
		EventDate: new(s.now), Message: &message, RequestId: new(e.rollout.requestID), Severity: severity,
	})
}

func (a beanstalkAPI) describeEvents(in *beanstalk.DescribeEventsInput) (*beanstalk.DescribeEventsOutput, error) {
	rank := func(severity types.EventSeverity) int {
		return slices.Index([]types.EventSeverity{"TRACE", "DEBUG", "INFO", "WARN", "ERROR", "FATAL"}, severity)
	}
	found := []types.EventDescription{}
	for _, e := range a.local() {
		for _, event := range slices.Backward(e.events) {
			if matches(in.EnvironmentId, e.info.EnvironmentId) && matches(in.EnvironmentName, event.EnvironmentName) &&
				matches(in.ApplicationName, event.ApplicationName) && matches(in.RequestId, event.RequestId) &&
				rank(event.Severity) >= rank(in.Severity) &&
				(in.StartTime == nil || !event.EventDate.Before(*in.StartTime)) && (in.EndTime == nil || event.EventDate.Before(*in.EndTime)) {
				found = append(found, event)
			}
		}
	}
	slices.SortStableFunc(found, func(x, y types.EventDescription) int { return y.EventDate.Compare(*x.EventDate) })
	found, next, err := page(a.scope, found, in.NextToken, in.MaxRecords, 1000)
	return &beanstalk.DescribeEventsOutput{Events: found, NextToken: next}, err
}
