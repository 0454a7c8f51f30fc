package supervise

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"
)

const watchdogVariable = "SETTLE_EXEC_WATCHDOG"

// The orders that the watchdog reads, each followed by a number.
const (
	orderKill      = "kill"   // this provider, if the wrapper dies
	orderKillGroup = "group"  // this helper and its children, likewise
	orderStop      = "stop"   // this CLI, if the wrapper dies
	orderForget    = "forget" // this process, which has exited
	orderSaw       = "saw"    // answer whether this signal came here too
)

const (
	// signalSkew is how much later than the wrapper the watchdog may learn of a signal to both.
	signalSkew = 200 * time.Millisecond

	// orphanGrace is how long an orphaned CLI has to save its state and release its lock.
	orphanGrace = time.Minute
)

// RunWatchdog does the watchdog's work if this process was started as one, and reports whether it was.
func RunWatchdog() bool {
	scratch, ok := os.LookupEnv(watchdogVariable)
	if !ok {
		return false
	}
	signals := make(chan os.Signal, 16)
	signal.Notify(signals, relayed()...)
	signal.Ignore(syscall.SIGPIPE)
	_, _ = fmt.Fprintln(os.Stdout, true)

	orphans := readOrders(os.Stdin, os.Stdout, signals)
	// The CLI is signalled first, so that it starts nothing new when its providers go.
	var cli *os.Process
	for pid, order := range orphans {
		if process, err := os.FindProcess(pid); err == nil && order == orderStop && process.Signal(syscall.SIGTERM) == nil {
			cli = process
		}
	}
	for pid, order := range orphans {
		if order == orderKillGroup {
			_ = killGroup(pid)
		} else if process, err := os.FindProcess(pid); err == nil && order == orderKill {
			_ = process.Kill()
		}
	}
	if scratch != "" {
		_ = os.RemoveAll(scratch)
	}
	if cli != nil {
		killAfter(cli, orphanGrace)
	}
	return true
}

// readOrders runs until the wrapper is gone, and returns the processes that it left.
func readOrders(orders io.Reader, answers io.Writer, signals <-chan os.Signal) map[int]string {
	children, unclaimed := map[int]string{}, map[os.Signal]int{}
	for lines := bufio.NewScanner(orders); lines.Scan(); {
		var order string
		var number int
		if _, err := fmt.Sscan(lines.Text(), &order, &number); err != nil || number <= 0 {
			continue
		}
		switch order {
		case orderKill, orderKillGroup, orderStop:
			children[number] = order
		case orderForget:
			delete(children, number)
		case orderSaw:
			_, _ = fmt.Fprintln(answers, claim(syscall.Signal(number), signals, unclaimed))
		}
	}
	return children
}

func claim(wanted os.Signal, signals <-chan os.Signal, unclaimed map[os.Signal]int) bool {
	for unclaimed[wanted] == 0 {
		select {
		case got := <-signals:
			unclaimed[got]++
		case <-time.After(signalSkew):
			if len(signals) == 0 {
				return false
			}
		}
	}
	unclaimed[wanted]--
	return true
}

func killAfter(process *os.Process, grace time.Duration) {
	for deadline := time.Now().Add(grace); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if process.Signal(syscall.Signal(0)) != nil {
			return
		}
	}
	_ = process.Kill()
}
