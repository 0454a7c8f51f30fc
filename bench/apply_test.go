//go:build unix

package bench

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/tfcli"
)

// A load balancer takes 50 listeners, so there is one for every 50.
const listeners = `
terraform {
  required_providers {
    settle = { source = "registry.terraform.io/terraformprovidersettle/settle" }
  }
}

resource "settle_lb_listener" "it" {
  count             = %d
  load_balancer_arn = "arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/app/shop${floor(count.index / 50)}/0123456789abcdef"
  port              = 8000 + count.index
  certificate_arn   = %q

  default_action {
    type             = "forward"
    target_group_arn = "arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/shop/0123456789abcdef"
  }
}
`

// BenchmarkApply reports the processor time of the provider's own process over
// a real plan and apply. The CLI's time grows faster, as it rewrites the state.
func BenchmarkApply(b *testing.B) {
	cli, err := tfcli.Find(b.Context())
	check(b, err)
	binary := filepath.Join(b.TempDir(), "terraform-provider-settle")
	build := exec.CommandContext(b.Context(), "go", "build", "-o", binary, ".")
	build.Dir, build.Stderr = "..", os.Stderr
	check(b, build.Run())

	for _, count := range []int{100, 1000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			var spent time.Duration
			for b.Loop() {
				spent += apply(b, cli.Path, binary, count)
			}
			b.ReportMetric(spent.Seconds()/float64(b.N), "provider-cpu-s")
		})
	}
}

func apply(b *testing.B, cli, binary string, count int) time.Duration {
	b.Helper()
	sim, err := simulator.Start(simulator.Config{})
	check(b, err)
	defer sim.Close()
	dir := b.TempDir()
	check(b, os.WriteFile(filepath.Join(dir, "main.tf"), fmt.Appendf(nil, listeners, count, sim.Seed(simulator.Certificate{}).ARN), 0o600))
	env := []string{
		"HOME=" + dir, "CHECKPOINT_DISABLE=1", "AWS_ENDPOINT_URL=" + sim.URL(), "AWS_REGION=us-east-1",
		"AWS_ACCESS_KEY_ID=dummy", "AWS_SECRET_ACCESS_KEY=dummy", "AWS_EC2_METADATA_DISABLED=true",
	}

	// In debug mode the provider is this process's child, whose time can be read.
	provider := exec.CommandContext(b.Context(), binary, "-debug")
	provider.Env = env
	stdout, err := provider.StdoutPipe()
	check(b, err)
	check(b, provider.Start())
	reattach := ""
	for lines := bufio.NewScanner(stdout); !strings.HasPrefix(reattach, "TF_REATTACH_PROVIDERS=") && lines.Scan(); {
		reattach = strings.ReplaceAll(strings.TrimSpace(lines.Text()), "'", "")
	}

	run := exec.CommandContext(b.Context(), cli, "apply", "-auto-approve")
	run.Dir, run.Env, run.Stderr = dir, append([]string{reattach}, env...), os.Stderr
	check(b, run.Run())
	check(b, provider.Process.Signal(os.Interrupt))
	check(b, provider.Wait())
	if made := len(sim.Objects(simulator.KindListener)); made != count {
		b.Fatalf("made %d listeners", made)
	}
	return provider.ProcessState.UserTime() + provider.ProcessState.SystemTime()
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
