// Package supervise runs the CLI so that each signal reaches it once, and no
// process outlives a wrapper that is killed.
//
// Both rest on the watchdog, a second copy of this program in the same process
// group. A signal that the watchdog also got went to the whole group, as a
// terminal's does, so the CLI has it already. When the watchdog's input closes,
// it ends whatever the wrapper left running.
package supervise

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"
)

// relayed lists the signals to pass on. A hangup that is ignored, as under nohup,
// stays so. SIGINT is ignored in a script's background job, but the CLI reacts to it
// all the same.
func relayed() []os.Signal {
	return append(slices.DeleteFunc([]os.Signal{syscall.SIGHUP, syscall.SIGQUIT}, signal.Ignored), os.Interrupt, syscall.SIGTERM)
}

// Supervisor looks after the processes of one run.
type Supervisor struct {
	watchdog *exec.Cmd
	orders   io.WriteCloser
	answers  *bufio.Scanner

	signals    chan os.Signal
	brokenPipe chan os.Signal
	diedOf     syscall.Signal
}

// Start starts the watchdog, by running this program with args, which must lead to
// [RunWatchdog]. The directory scratch, if given, is removed when the run ends.
func Start(args []string, scratch string) (*Supervisor, error) {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self) // on macOS, it can be a shim
	}
	if err != nil {
		return nil, err
	}
	s := &Supervisor{watchdog: exec.Command(self, args...), signals: make(chan os.Signal, 16), brokenPipe: make(chan os.Signal, 1)}
	s.watchdog.Env = append(os.Environ(), watchdogVariable+"="+scratch)
	if s.orders, err = s.watchdog.StdinPipe(); err != nil {
		return nil, err
	}
	answers, err := s.watchdog.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := s.watchdog.Start(); err != nil {
		return nil, fmt.Errorf("starting the watchdog process: %w", err)
	}
	if s.answers = bufio.NewScanner(answers); !s.answers.Scan() {
		return nil, errors.Join(errors.New("the watchdog process did not start"), s.watchdog.Wait())
	}
	return s, nil
}

// Adopt has a provider killed if the wrapper dies before release is called.
func (s *Supervisor) Adopt(pid int) (release func()) {
	s.order(orderKill, pid)
	return func() { s.order(orderForget, pid) }
}

// Output runs a helper that was made with a context, and returns what it prints.
// The helper and its children are killed when the context or the wrapper ends.
func (s *Supervisor) Output(helper *exec.Cmd) ([]byte, error) {
	var output bytes.Buffer
	helper.Stdout, helper.SysProcAttr = &output, ownGroup()
	helper.Cancel = func() error { return killGroup(helper.Process.Pid) }
	if err := helper.Start(); err != nil {
		return nil, err
	}
	s.order(orderKillGroup, helper.Process.Pid)
	defer s.order(orderForget, helper.Process.Pid)
	err := helper.Wait()
	return output.Bytes(), err
}

// order needs no lock: a short write to a pipe is atomic.
func (s *Supervisor) order(order string, number int) { _, _ = fmt.Fprintln(s.orders, order, number) }

// Run runs the CLI to its end and returns its exit code. It calls interrupted
// on any signal. Until Run, a signal ends the wrapper and the watchdog tidies up.
func (s *Supervisor) Run(cli *exec.Cmd, interrupted func()) (int, error) {
	if err := s.launch(cli); err != nil {
		return 0, err
	}
	return s.wait(cli, interrupted)
}

func (s *Supervisor) launch(cli *exec.Cmd) error {
	// Otherwise a progress line to a closed stderr would end the relay in mid-change.
	signal.Notify(s.brokenPipe, syscall.SIGPIPE)
	if err := cli.Start(); err != nil {
		return err
	}
	s.order(orderStop, cli.Process.Pid)
	// Any earlier, and a signal to the group could be taken for one that the CLI got too.
	signal.Notify(s.signals, relayed()...)
	return nil
}

func (s *Supervisor) wait(cli *exec.Cmd, interrupted func()) (int, error) {
	running, exited := context.WithCancel(context.Background())
	var relay sync.WaitGroup
	relay.Go(func() {
		for {
			select {
			case got := <-s.signals:
				if interrupted(); !s.wentToGroup(got) {
					_ = cli.Process.Signal(got)
				}
			case <-running.Done():
				return
			}
		}
	})
	err := cli.Wait()
	s.order(orderForget, cli.Process.Pid)
	exited()
	relay.Wait()

	if cli.ProcessState == nil {
		return 0, err
	}
	if status, ok := cli.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		s.diedOf = status.Signal()
		return 128 + int(status.Signal()), nil // as a shell reports it
	}
	return cli.ProcessState.ExitCode(), nil
}

func (s *Supervisor) wentToGroup(got os.Signal) bool {
	number, _ := got.(syscall.Signal)
	if s.order(orderSaw, int(number)); s.answers.Scan() {
		return s.answers.Text() == "true"
	}
	return got == os.Interrupt // the watchdog is gone, and a second Ctrl-C would make the CLI abandon its state
}

// Close ends the watchdog, and with it any process that has not been released.
func (s *Supervisor) Close() {
	_ = s.orders.Close()
	_ = s.watchdog.Wait()
	signal.Stop(s.signals)
	signal.Stop(s.brokenPipe)
}

// EndAlike ends this process by SIGINT if that is what the command died of. A shell
// takes any exit code to mean that Ctrl-C was dealt with, and goes on with its script.
func (s *Supervisor) EndAlike() {
	if s == nil || s.diedOf != syscall.SIGINT {
		return
	}
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(os.Interrupt) == nil {
		time.Sleep(signalSkew) // another thread may take the signal
	}
}
