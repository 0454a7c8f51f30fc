//go:build linux || darwin

package cluster

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// patience only ends a test that hangs.
const patience = 5 * time.Minute

// server is etcd and kube-apiserver. One certificate serves it, and all that stands around it.
type server struct {
	tools
	url, ca string
	pair    tls.Certificate
	client  *http.Client

	// The users guest and blind may do only what a binding allows.
	adminToken, guestToken, blindToken string
}

func startServer(t *testing.T, found tools) *server {
	dir := t.TempDir()
	s := &server{tools: found, adminToken: rand.Text(), guestToken: rand.Text(), blindToken: rand.Text()}
	var key string
	s.ca, key = loopbackCertificate()
	s.pair = must(tls.X509KeyPair([]byte(s.ca), []byte(key)))
	roots := x509.NewCertPool()
	roots.AddCert(s.pair.Leaf)
	s.client = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}, Timeout: patience}

	write(t, filepath.Join(dir, "tls.crt"), s.ca)
	write(t, filepath.Join(dir, "tls.key"), key)
	write(t, filepath.Join(dir, "users.csv"), s.adminToken+",admin,1,system:masters\n"+s.guestToken+",guest,2\n"+s.blindToken+",blind,3\n")

	store, peer, address := "http://"+freeAddress(), "http://"+freeAddress(), freeAddress()
	host, port, _ := net.SplitHostPort(address)
	s.url = "https://" + address
	ended := make(chan string, 2)
	daemon(t, dir, ended, s.etcd, "--data-dir", "data", "--listen-client-urls", store, "--advertise-client-urls", store,
		"--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer, "--initial-cluster", "default="+peer)
	daemon(t, dir, ended, s.apiServer, "--etcd-servers", store, "--bind-address", host, "--advertise-address", host, "--secure-port", port,
		"--tls-cert-file", "tls.crt", "--tls-private-key-file", "tls.key", "--token-auth-file", "users.csv", "--authorization-mode", "RBAC",
		"--service-account-issuer", s.url, "--service-account-key-file", "tls.key", "--service-account-signing-key-file", "tls.key",
		"--service-cluster-ip-range", "192.0.2.0/24", "--endpoint-reconciler-type", "none",
		"--enable-aggregator-routing", // or a webhook's Service would be dialled at its cluster IP, off loopback
	)
	eventually(t, "the API server is ready", func() bool {
		select {
		case why := <-ended:
			t.Fatal(why)
		default:
		}
		status, _ := s.send(http.MethodGet, "/readyz", "")
		return status == http.StatusOK
	})
	return s
}

// daemon runs a program until the test ends. If it stops, its log goes to ended.
func daemon(t *testing.T, dir string, ended chan<- string, program string, args ...string) {
	output := must(os.Create(filepath.Join(dir, filepath.Base(program)+".log")))
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, []string{}, output, output
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer output.Close()
		err := cmd.Wait()
		ended <- fmt.Sprintf("%s ended: %v\n%s", program, err, must(os.ReadFile(output.Name())))
	}()
	t.Cleanup(func() { <-done })
}

func loopbackCertificate() (certificate, key string) {
	private := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour),
		IsCA: true, BasicConstraintsValid: true,
	}
	template.Subject.CommonName = "settle test cluster"
	encode := func(kind string, der []byte) string {
		return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
	}
	return encode("CERTIFICATE", must(x509.CreateCertificate(rand.Reader, template, template, private.Public(), private))),
		encode("EC PRIVATE KEY", must(x509.MarshalECPrivateKey(private)))
}

func freeAddress() string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return listener.Addr().String()
}

// serveLater returns a URL that refuses connections until start is called.
func (s *server) serveLater(t *testing.T, handler http.Handler) (url string, start func()) {
	address := freeAddress()
	later := &httptest.Server{
		Config: &http.Server{Handler: handler, ErrorLog: log.New(io.Discard, "", 0)}, // a test makes handshakes fail
		TLS:    &tls.Config{Certificates: []tls.Certificate{s.pair}},
	}
	return "https://" + address, func() {
		later.Listener = must(net.Listen("tcp", address))
		later.StartTLS()
		t.Cleanup(later.Close)
	}
}

func (s *server) serve(t *testing.T, handler http.Handler) (url string) {
	url, start := s.serveLater(t, handler)
	start()
	return url
}

// send makes a request as the administrator. Its status is 0 if no answer came.
func (s *server) send(method, path, body string) (status int, answer string) {
	request := must(http.NewRequest(method, s.url+path, strings.NewReader(body)))
	request.Header.Set("Authorization", "Bearer "+s.adminToken)
	request.Header.Set("Content-Type", "application/json")
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/merge-patch+json")
	}
	response, err := s.client.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	return response.StatusCode, string(must(io.ReadAll(response.Body)))
}

// do makes a request that must succeed. Any goroutine may call it.
func (s *server) do(t *testing.T, method, path, body string) string {
	t.Helper()
	status, answer := s.send(method, path, body)
	if status == 0 || status >= http.StatusMultipleChoices {
		t.Errorf("%s %s: %s", method, path, answer)
	}
	return answer
}

// count returns how many objects of a collection the configuration has made at a revision.
func (s *server) count(t *testing.T, collection string, revision int) int {
	t.Helper()
	var list struct{ Items []json.RawMessage }
	answer := s.do(t, http.MethodGet, fmt.Sprintf("%s?labelSelector=revision%%3D%d", collection, revision), "")
	if err := json.Unmarshal([]byte(answer), &list); err != nil {
		t.Fatal(err)
	}
	return len(list.Items)
}

func in(namespace, plural string) string { return "/api/v1/namespaces/" + namespace + "/" + plural }

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
