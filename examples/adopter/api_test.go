package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
)

// fakeAPI keeps objects by their path. It has no lag of its own.
type fakeAPI struct {
	mu      sync.Mutex
	objects map[string]object
	made    int

	throttledDeletes int // how many are still to be turned away
}

func (a *fakeAPI) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	a.mu.Lock()
	defer a.mu.Unlock()
	found, exists := a.objects[req.URL.Path]
	switch {
	case req.Method == http.MethodPost:
		if err := json.NewDecoder(req.Body).Decode(&found); err != nil {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		a.made++
		found.ID = fmt.Sprintf("id-%d", a.made)
		collection := req.URL.Path[strings.LastIndex(req.URL.Path, "/"):]
		a.objects[collection+"/"+found.ID] = found
	case !exists:
		w.WriteHeader(http.StatusNotFound)
		return
	case req.Method == http.MethodDelete && a.throttledDeletes > 0:
		a.throttledDeletes--
		w.WriteHeader(http.StatusTooManyRequests)
		return
	case req.Method == http.MethodDelete:
		delete(a.objects, req.URL.Path)
	}
	_ = json.NewEncoder(w).Encode(found)
}

func (a *fakeAPI) count() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return len(a.objects)
}
