package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/report"
)

const reportFile = "waits.jsonl"

// showExec applies the toy provider's configuration, without exec and then with it.
func showExec(ctx context.Context, w workspace, settle string) error {
	if runtime.GOOS != "linux" && runtime.GOOS != "darwin" {
		fmt.Print("The part on exec is left out: exec runs only on Linux and macOS.\n\n")
		return nil
	}
	settle, err := exec.LookPath(settle)
	if err == nil {
		settle, err = filepath.Abs(settle)
	}
	if err != nil {
		return err
	}
	fmt.Print(`exec around a provider that knows nothing of Settle. So that nothing is downloaded, it is
a toy from this repository, whose cloud is a folder that hides a new role for a few seconds.
The toy needs --provider and a rule of its own. For hashicorp/aws, both are built in.
`)

	cli := strings.TrimSuffix(filepath.Base(w.cli), ".exe")
	fmt.Printf("\n=== %s apply plan ===\n\n", cli)
	switch applyErr, err := toyRound(ctx, w, nil); {
	case err != nil:
		return err
	case applyErr == nil:
		return errors.New("the apply succeeded without exec")
	}

	flags := []string{"exec", "--provider", "example.com/demo/toy", "--rules", "rules.hcl", "--report", reportFile, "--"}
	fmt.Printf("\n=== %s %s %s apply plan ===\n\n", filepath.Base(settle), strings.Join(flags, " "), cli)
	if err := errors.Join(toyRound(ctx, w, append([]string{settle}, flags...))); err != nil {
		return err
	}
	fmt.Println()
	return checkWaited(w)
}

// toyRound applies under a wrapper, and destroys. The apply's own failure comes back apart from err.
func toyRound(ctx context.Context, w workspace, wrapper []string) (applyErr, err error) {
	cloud := filepath.Join(w.dir, "cloud")
	if err := errors.Join(os.Mkdir(cloud, 0o700), w.quietly(ctx, "plan", "-out=plan")); err != nil {
		return nil, err
	}
	wrapped := w
	wrapped.wrapper = wrapper
	applyErr = wrapped.aloud(ctx, "apply", "plan")
	if err := w.quietly(ctx, "destroy", "-auto-approve"); err != nil {
		return applyErr, err
	}
	return applyErr, os.Remove(cloud) // which fails if anything is left in it
}

// checkWaited makes sure that exec, and not a slow machine, got the apply through.
func checkWaited(w workspace) error {
	file, err := os.Open(filepath.Join(w.dir, reportFile))
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	var sum report.Sum
	if err := sum.Read(reportFile, file); err != nil {
		return err
	}
	if len(sum.Races()) == 0 {
		return errors.New("the apply succeeded under exec without a wait")
	}
	return nil
}
