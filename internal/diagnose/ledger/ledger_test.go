package ledger

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// filled holds n changes of log streams in one group, a third of them deletes.
func filled(n int) *Ledger {
	var l Ledger
	for i := range n {
		name := fmt.Sprintf("stream-%030d", i)
		fields := Fields{
			{"name", name},
			{"id", "/shop/web:" + name},
			{"arn", "arn:aws:logs:us-east-1:111122223333:log-group:/shop/web:log-stream:" + name},
			{"log_group_name", "/shop/web"},
			{"kms_key_id", "key-" + name},
			{"tags.Name", "tag-" + name},
			{"body", string(make([]byte, 4096))},
		}
		change := Change{Type: "aws_cloudwatch_log_stream", Phase: retry.Create, After: fields, At: time.Now()}
		if i%3 == 2 {
			change.Phase, change.Before, change.After = retry.Delete, fields, nil
		}
		l.Add(change)
	}
	return &l
}

func heapInUse() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

func TestTenThousandChangesStaySmallAndQuick(t *testing.T) {
	before := heapInUse()
	l := filled(10_000)
	used := heapInUse() - before
	if t.Logf("%.1f MB", float64(used)/1e6); used > 20e6 {
		t.Errorf("the ledger takes %d bytes", used)
	}
	for k, entries := range l.entries {
		if len(entries) != 1 {
			t.Fatalf("a lookup of %v goes through %d entries of one kind", k, len(entries))
		}
	}
	if l.For(nil, time.Now()).Made(fmt.Sprintf("stream-%030d", 0), "") == nil {
		t.Error("the first change is forgotten")
	}
}

func BenchmarkMade(b *testing.B) {
	for _, n := range []int{100, 10_000} {
		view := filled(n).For(Fields{{"log_group_name", "/shop/web"}}, time.Now())
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				view.Made("The specified log group", "resource not found exception")
			}
		})
	}
}
