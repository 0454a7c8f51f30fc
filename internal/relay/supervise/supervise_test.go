//go:build linux || darwin

package supervise

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"testing"
)

// TestMain lets the test binary be the wrapper, the watchdog, and a CLI that prints the signals it gets.
func TestMain(m *testing.M) {
	switch role := os.Args[len(os.Args)-1]; {
	case RunWatchdog():
	case role == "wrapper":
		s, err := Start(nil, "")
		if err != nil {
			panic(err)
		}
		if os.Getenv("TEST_PROVIDER") != "" {
			provider := exec.Command("sleep", "600")
			provider.Stdout = os.Stdout
			if err := provider.Start(); err != nil {
				panic(err)
			}
			s.Adopt(provider.Process.Pid)
		}
		cli := exec.Command(os.Args[0], "cli")
		cli.Stdout = os.Stdout
		if err := s.launch(cli); err != nil {
			panic(err)
		}
		fmt.Println("ready")
		code, _ := s.wait(cli, func() {})
		s.Close()
		os.Exit(code)
	case role == "cli":
		signals := make(chan os.Signal, 8)
		signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
		fmt.Println("ready")
		for got := range signals {
			if fmt.Println(got); got == syscall.SIGHUP || got == syscall.SIGTERM && os.Getenv("TEST_PROVIDER") != "" {
				_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
			}
		}
	default:
		os.Exit(m.Run())
	}
}

// whenReady waits for a line from the wrapper and one from the CLI.
func whenReady(stdout io.Reader) *bufio.Reader {
	output := bufio.NewReader(stdout)
	for range 2 {
		_, _ = output.ReadString('\n')
	}
	return output
}

func TestEachSignalArrivesOnce(t *testing.T) {
	if signal.Ignored(syscall.SIGHUP) {
		// Children inherit an ignored signal, as under nohup, but not a handler.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	for _, sent := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		for to, sign := range map[string]int{"wrapper": 1, "group": -1} {
			t.Run(fmt.Sprintf("%s to the %s", sent, to), func(t *testing.T) {
				t.Parallel()
				// A script's background job starts with SIGINT ignored.
				wrapper := exec.Command("sh", "-c", `trap "" INT; exec "$0" wrapper`, os.Args[0])
				wrapper.Env = append(os.Environ(), "GORACE=atexit_sleep_ms=0")
				wrapper.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
				stdout, _ := wrapper.StdoutPipe()
				if err := wrapper.Start(); err != nil {
					t.Fatal(err)
				}
				output := whenReady(stdout)

				_ = syscall.Kill(sign*wrapper.Process.Pid, sent)
				first, _ := output.ReadString('\n')
				// The wrapper relays in order, so a duplicate would come before this.
				_ = wrapper.Process.Signal(syscall.SIGHUP)
				rest, _ := io.ReadAll(output)
				_ = wrapper.Wait()

				if got, want := first+string(rest), fmt.Sprintf("%s\n%s\n", sent, syscall.SIGHUP); got != want {
					t.Errorf("the CLI got %q, want %q", got, want)
				}
				if got := wrapper.ProcessState.ExitCode(); got != 128+int(syscall.SIGKILL) {
					t.Errorf("exit code %d for a CLI that was killed", got)
				}
			})
		}
	}
}

func TestWatchdogEndsWhatAKilledWrapperLeaves(t *testing.T) {
	wrapper := exec.Command(os.Args[0], "wrapper")
	wrapper.Env = append(os.Environ(), "TEST_PROVIDER=1")
	stdout, _ := wrapper.StdoutPipe()
	if err := wrapper.Start(); err != nil {
		t.Fatal(err)
	}
	output := whenReady(stdout)
	_ = wrapper.Process.Kill()

	// The output ends only when both the CLI and the provider have gone.
	if rest, _ := io.ReadAll(output); string(rest) != syscall.SIGTERM.String()+"\n" {
		t.Errorf("the CLI got %q", rest)
	}
	_ = wrapper.Wait()
}

func TestAHelpersChildrenEndWithIt(t *testing.T) {
	s, err := Start(nil, "")
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	ctx, cancel := context.WithCancel(t.Context())
	helper := exec.CommandContext(ctx, "sh", "-c", "sleep 600 & echo started >&2; wait")
	stderr, _ := helper.StderrPipe()
	go func() {
		_, _ = bufio.NewReader(stderr).ReadString('\n')
		cancel()
	}()
	// Output returns only once the child has closed the helper's output too.
	if _, err := s.Output(helper); err == nil {
		t.Error("the helper ran to its end")
	}
}
