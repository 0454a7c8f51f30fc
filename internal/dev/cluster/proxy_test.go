//go:build linux || darwin

package cluster

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
)

// proxy stands between the providers and the server. It knows a scenario by its namespace.
type proxy struct {
	httputil.ReverseProxy

	mu     sync.Mutex
	writes map[string]int    // by namespace, without those of Helm's own records
	cures  map[string]func() // by namespace; each runs once, when a write has been refused
	stale  string            // the namespace whose next patch is for an old version of its object
	lossy  string            // the namespace whose writes are made, and not answered
}

func newProxy(s *server) *proxy {
	p := &proxy{writes: map[string]int{}}
	p.Transport, p.ModifyResponse = s.client.Transport, p.answered
	p.Rewrite = func(r *httputil.ProxyRequest) {
		r.SetURL(must(url.Parse(s.url)))
		p.age(r.Out)
	}
	p.ErrorHandler = func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) }
	return p
}

// writesTo returns the namespace that a request writes to, "namespaces" if it makes one, or "".
func writesTo(r *http.Request) string {
	_, path, found := strings.Cut(r.URL.Path, "/namespaces")
	switch {
	case !found, r.Method == http.MethodGet, r.URL.Query().Has("dryRun"), strings.Contains(path, "/secrets"):
		return ""
	case path == "":
		return "namespaces"
	}
	return strings.Split(path, "/")[1]
}

// arm sets what the next apply meets.
func (p *proxy) arm(cures map[string]func(), stale, lossy string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cures, p.stale, p.lossy = cures, stale, lossy
}

func (p *proxy) age(r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if r.Method != http.MethodPatch || p.stale == "" || writesTo(r) != p.stale {
		return
	}
	patch := bytes.Replace(must(io.ReadAll(r.Body)), []byte("["), []byte(`[{"op": "replace", "path": "/metadata/resourceVersion", "value": "1"},`), 1)
	r.Body, r.ContentLength, p.stale = io.NopCloser(bytes.NewReader(patch)), int64(len(patch)), ""
}

func (p *proxy) answered(response *http.Response) error {
	namespace := writesTo(response.Request)
	if namespace == "" {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.writes[namespace]++
	if cure := p.cures[namespace]; cure != nil && response.StatusCode >= http.StatusBadRequest {
		delete(p.cures, namespace)
		cure()
	}
	if namespace == p.lossy {
		return io.EOF
	}
	return nil
}

func (p *proxy) writesIn(namespace string) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.writes[namespace]
}
