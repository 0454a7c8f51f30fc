package simulator

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"golang.org/x/time/rate"
)

// Defaults for a [Config] or [Certificate] that names no account or region.
const (
	DefaultAccountID = "123456789012"
	DefaultRegion    = "us-east-1"
)

// Config sets how the simulated AWS behaves. A change applies to delays that begin after it.
type Config struct {
	// AccountID is the caller's account. Objects stay in the account that made them.
	AccountID string
	// Lag is given to every new certificate, seeded ones included.
	Lag Lag
	// Validation keeps a requested certificate PENDING_VALIDATION. It counts DescribeCertificate calls.
	Validation Delay
	// Records withholds a requested certificate's validation records. It counts DescribeCertificate calls.
	Records Delay
	// ReadLag hides a new object from reads and lists, and counts them. Seeded certificates are exempt.
	ReadLag Delay
	// ReleaseLag keeps a certificate in use after a consumer lets go. It counts attempts to delete it.
	ReleaseLag Delay
	// Transition is how long InProgress, UPDATING, Launching, Updating, Terminating
	// and a certificate's renewal last. It counts reads of the object.
	Transition Delay
	// RateLimits enforces AWS's published request rates, such as one API Gateway domain change in 30 s.
	RateLimits bool
	// PageSize, if set, caps every page, so that a few objects exercise paging.
	PageSize int
	// Latency is how long each call takes to arrive.
	Latency time.Duration
	// Seed drives flapping. It is read once, at the start.
	Seed uint64
}

// Simulator is one simulated AWS. Make it with [New] or [Start].
type Simulator struct {
	url       string
	server    *http.Server
	closed    chan struct{}
	closeOnce sync.Once

	mu     sync.Mutex
	state  state
	faults []*Fault
	hook   func(Call) Effect
	log    []*Call
}

// state is everything that operations read and write, under Simulator.mu.
type state struct {
	config   Config
	flaps    *rand.Rand
	ids      *rand.Rand
	epoch    int // advanced by CatchUp
	buckets  map[bucketKey]*rate.Limiter
	sessions map[string]identity // by access key

	certificates  []*certificate
	listeners     []*listener
	distributions []*distribution
	policies      []*deploymentPolicy
	balancers     []*balancer
	groups        []*securityGroup
	domains       []*domain
	environments  []*environment

	rolloutFailures []string
}

// New returns a simulator that listens nowhere.
func New(config Config) *Simulator {
	return &Simulator{
		url:    "http://127.0.0.1",
		closed: make(chan struct{}),
		state: state{
			config:   config,
			flaps:    rand.New(rand.NewPCG(config.Seed, 1)),
			ids:      rand.New(rand.NewPCG(config.Seed, 2)),
			buckets:  map[bucketKey]*rate.Limiter{},
			sessions: map[string]identity{},
		},
	}
}

// Start returns a simulator that listens on a free port of 127.0.0.1 until it is closed.
func Start(config Config) (*Simulator, error) {
	socket, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("starting the AWS simulator: %w", err)
	}
	s := New(config)
	s.url = "http://" + socket.Addr().String()
	s.server = &http.Server{Handler: s, ReadHeaderTimeout: time.Minute}
	go func() { _ = s.server.Serve(socket) }() // returns when Close closes the server
	return s, nil
}

// URL is the endpoint of every service. Only a simulator from [Start] listens on it.
func (s *Simulator) URL() string { return s.url }

// Close stops listening and ends the calls that hang.
func (s *Simulator) Close() {
	s.closeOnce.Do(func() {
		close(s.closed)
		if s.server != nil {
			_ = s.server.Close() // nothing is left to do about a socket that will not close
		}
	})
}

// AWSConfig returns a configuration whose clients reach the simulator in process,
// with dummy credentials and the SDK's own retries off.
func (s *Simulator) AWSConfig(region string) aws.Config {
	return aws.Config{
		Region:       cmp.Or(region, DefaultRegion),
		BaseEndpoint: new(s.url),
		HTTPClient:   &http.Client{Transport: s},
		Retryer:      func() aws.Retryer { return aws.NopRetryer{} },
		Credentials: aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
			return aws.Credentials{AccessKeyID: "simulator", SecretAccessKey: "simulator", Source: "simulator"}, nil
		}),
	}
}

// Configure changes the configuration. The function must not call the simulator.
func (s *Simulator) Configure(change func(*Config)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.state.config)
}

// CatchUp ends every lag and delay of the objects that exist now.
func (s *Simulator) CatchUp() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.state.epoch++
}
