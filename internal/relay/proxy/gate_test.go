//go:build linux || darwin

package proxy

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"testing"
)

// running starts a process that ends when stop is called.
func running(t *testing.T, dir string, env ...string) (pid int, stop func()) {
	t.Helper()
	cmd := exec.Command("cat", "-")
	cmd.Dir, cmd.Env = dir, env
	input, _ := cmd.StdinPipe()
	output, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	stop = func() { _, _ = input.Close(), cmd.Wait() }
	t.Cleanup(stop)
	// The echo shows that the program has been loaded.
	_, _ = input.Write([]byte{0})
	_, _ = output.Read([]byte{0})
	return cmd.Process.Pid, stop
}

func TestGateTellsGuestsFromTheHost(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux shows a process's directory and environment")
	}
	gate := &Gate{IsHost: func(p Peer) bool { return p.Dir == "/" }}
	early, _ := running(t, "/dev", "A=1 2", "B=")
	host, _ := running(t, "/")
	twin, _ := running(t, "/")
	if guest, err := gate.admit(early, inspect); err != nil || guest == nil || fmt.Sprintf("%q", [][]string{guest.Args, guest.Env}) != `[["cat" "-"] ["A=1 2" "B="]]` {
		t.Errorf("a process in another directory: %+v, %v", guest, err)
	}
	for i, pid := range []int{host, twin, host} {
		if guest, err := gate.admit(pid, inspect); err != nil || (guest == nil) != (pid == host) {
			t.Errorf("connection %d: %+v, %v", i, guest, err)
		}
	}
}

func TestGateWhereProcessesCannotBeInspected(t *testing.T) {
	gate := &Gate{}
	admit := func(pid int) error {
		_, err := gate.admit(pid, func(int) (Peer, error) { return Peer{}, errors.ErrUnsupported })
		return err
	}
	first, stop := running(t, "")
	if err := errors.Join(admit(first), admit(first)); err != nil {
		t.Errorf("the first process: %v", err)
	}
	if err := admit(os.Getpid()); !errors.Is(err, errInherited) {
		t.Errorf("a second process while the first runs: %v", err)
	}
	stop()
	if err := admit(os.Getpid()); err != nil {
		t.Errorf("a second process after the first, as from a script that plans and applies: %v", err)
	}
}
