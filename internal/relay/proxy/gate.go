package proxy

import (
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"sync"
	"syscall"
)

var errInherited = errors.New("this run inherited TF_REATTACH_PROVIDERS from another that is under terraform-provider-settle exec. " +
	"Start terraform or tofu by name, through PATH, or with env -u TF_REATTACH_PROVIDERS, and do the same for its init")

// Peer is a process that has connected.
type Peer struct {
	PID        int
	Executable string
	Dir        string
	Args, Env  []string
}

// inspect works only on Linux.
func inspect(pid int) (Peer, error) {
	dir := fmt.Sprintf("/proc/%d/", pid)
	list := func(name string) ([]string, error) {
		text, err := os.ReadFile(dir + name)
		return strings.Split(strings.TrimSuffix(string(text), "\x00"), "\x00"), err
	}
	var problems [4]error
	p := Peer{PID: pid}
	p.Executable, problems[0] = os.Readlink(dir + "exe")
	p.Dir, problems[1] = os.Readlink(dir + "cwd")
	p.Args, problems[2] = list("cmdline")
	p.Env, problems[3] = list("environ")
	return p, errors.Join(problems[:]...)
}

// Alive reports whether the process still runs.
func (p Peer) Alive() bool {
	process, err := os.FindProcess(p.PID)
	if err != nil {
		return false
	}
	defer func() { _ = process.Release() }()
	return process.Signal(syscall.Signal(0)) == nil
}

// Gate tells the host, which is the CLI that the providers were started for, from
// guests: the other processes that inherit the relay's address. The host may sit
// behind a version manager, so its process id is not known in advance.
type Gate struct {
	// IsHost is asked about each process until it says yes.
	IsHost func(Peer) bool

	// Guest returns the server that takes a guest's calls in place of the host's.
	Guest func(guest Peer, hosts *Server) (*Server, error)

	mu      sync.Mutex
	host    int
	visited bool
}

// Visited reports whether any process has connected.
func (g *Gate) Visited() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.visited
}

// admit returns nil for the host.
func (g *Gate) admit(pid int, inspect func(int) (Peer, error)) (guest *Peer, err error) {
	if pid <= 0 {
		return nil, errors.New("the process that connected cannot be identified")
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.visited = true; pid == g.host {
		return nil, nil
	}
	switch peer, err := inspect(pid); {
	case err == nil && (g.host != 0 || !g.IsHost(peer)):
		return &peer, nil
	case err != nil && g.host != 0 && Peer{PID: g.host}.Alive():
		return nil, errInherited // with nothing else to go by, the host is the first to connect
	}
	g.host = pid
	return nil, nil
}

// serverFor returns the server for a connection that came to s.
func (s *Server) serverFor(conn *connection) (*Server, error) {
	if conn.guest == nil {
		return s, nil
	}
	server, err := s.Gate.Guest(*conn.guest, s)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", err, errInherited)
	}
	return server, nil
}

// gatedListener accepts every connection, so that a refusal can give its reason.
type gatedListener struct {
	*net.UnixListener
	gate *Gate
}

func (l gatedListener) Accept() (net.Conn, error) {
	conn, err := l.AcceptUnix()
	if err != nil {
		return nil, err
	}
	pid, refusal := peerOf(conn)
	var guest *Peer
	if refusal == nil {
		guest, refusal = l.gate.admit(pid, inspect)
	}
	return taggedConn{conn, &connection{refusal: refusal, guest: guest}}, nil
}

func peerOf(conn *net.UnixConn) (pid int, err error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return 0, err
	}
	if controlErr := raw.Control(func(fd uintptr) { pid, err = peerPID(int(fd)) }); controlErr != nil {
		return 0, controlErr
	}
	return pid, err
}

type taggedConn struct {
	net.Conn
	tag *connection
}

func (c taggedConn) RemoteAddr() net.Addr { return c.tag }
