package record

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose"
)

const apply, topic = "ApplyResourceChange", "aws_sns_topic"

func line(message, id string, pairs ...any) string {
	fields := map[string]any{"@message": message, "tf_req_id": id, "tf_rpc": apply, "tf_resource_type": topic}
	for pair := range slices.Chunk(pairs, 2) {
		fields[pair[0].(string)] = pair[1]
	}
	text, _ := json.Marshal(fields)
	return string(text) + "\n"
}

func sent(id, operation string) string { return line(callSent, id, "rpc.method", "SNS/"+operation) }

func answered(id, operation string, status int, pairs ...any) string {
	return line(callAnswered, id, append(pairs, "rpc.method", "SNS/"+operation, "http.status_code", status)...)
}

func exchange(id, operation string, status int, pairs ...any) string {
	return sent(id, operation) + answered(id, operation, status, pairs...)
}

func (r *Recorder) log(lines ...string) { _, _ = r.Write([]byte(strings.Join(lines, ""))) }

func brief(record diagnose.Record) string {
	var calls []string
	for _, c := range record {
		calls = append(calls, strings.TrimSpace(fmt.Sprintf("%s/%s %d %s", c.Service, c.Operation, c.Status, c.Code)))
	}
	return strings.Join(calls, ", ")
}

func expect(t *testing.T, tape *Tape, want string) {
	t.Helper()
	if got := brief(tape.Record()); got != want {
		t.Errorf("got the record %q, want %q", got, want)
	}
}

func TestTheLinesOfOneRPC(t *testing.T) {
	const body, header = "http.response.body", "http.response.header.x_amzn_errortype"
	create := exchange("a", "CreateTopic", 200)
	for name, c := range map[string]struct{ log, want string }{
		"calls in order":  {create + exchange("a", "GetTopic", 404), "SNS/CreateTopic 200, SNS/GetTopic 404"},
		"a lost reply":    {sent("a", "CreateTopic") + exchange("a", "CreateTopic", 429), "SNS/CreateTopic 0, SNS/CreateTopic 429"},
		"polls collapse":  {create + strings.Repeat(exchange("a", "GetTopic", 200), 2*mostCalls), "SNS/CreateTopic 200, SNS/GetTopic 200"},
		"side by side":    {sent("a", "Tag") + sent("a", "Untag") + answered("a", "Tag", 400) + answered("a", "Untag", 200), "SNS/Tag 400, SNS/Untag 200"},
		"another's calls": {exchange("b", "DeleteTopic", 200) + create, "SNS/CreateTopic 200"},
		"other lines":     {"plain text\n" + line("Calling downstream", "a") + create, "SNS/CreateTopic 200"},
		"quoted messages": {line("debug", "a", "text", rpcServed) + create, "SNS/CreateTopic 200"},

		"a code in XML":      {exchange("a", "Get", 404, body, "<Error><Code>InvalidGroup.NotFound</Code></Error>"), "SNS/Get 404 InvalidGroup.NotFound"},
		"a code in JSON":     {exchange("a", "Get", 400, body, `{"__type":"com.amazon.coral#Throttling"}`), "SNS/Get 400 Throttling"},
		"a code in a header": {exchange("a", "Get", 429, header, "TooManyRequests:http://internal"), "SNS/Get 429 TooManyRequests"},
		"no body is kept":    {exchange("a", "Get", 200, body, `{"code":"hunter2"}`) + exchange("a", "Put", 400, body, `{"message":"hunter2"}`), "SNS/Get 200, SNS/Put 400"},

		"the oldest fields": {
			line(callSent, "a", "aws.service", "SNS", "aws.operation", "Get") + line(callAnswered, "a", "aws.service", "SNS", "aws.operation", "Get", "http.status_code", 200),
			"SNS/Get 200",
		},
		"a separate service": {
			line(callSent, "a", "rpc.service", "SNS", "rpc.method", "Get") + line(callAnswered, "a", "rpc.service", "SNS", "rpc.method", "Get", "http.response.status_code", 200),
			"SNS/Get 200",
		},

		"a missing request":    {create + answered("a", "Tag", 200), ""},
		"no operation":         {create + line(callSent, "a"), ""},
		"a garbled line":       {create + sent("a", "Tag")[:40] + "\n", ""},
		"two lines run as one": {create + strings.TrimSpace(sent("a", "Tag")) + answered("a", "Tag", 200), ""},
		"an overlong line":     {create + line(callSent, "a", "rpc.method", "SNS/Tag", "http.request.body", strings.Repeat("x", 2*longestLine)), ""},
		"too many calls":       {strings.Repeat(create+exchange("a", "Tag", 200), mostCalls/2+1), ""},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var r Recorder
				tape := r.Begin(t.Context(), apply, topic)
				for piece := range slices.Chunk([]byte(line(rpcReceived, "a")+c.log+line(rpcServed, "a")), 61) {
					_, _ = r.Write(piece)
				}
				expect(t, tape, c.want)
				if kept := r.partial[:cap(r.partial)]; bytes.Contains(kept, []byte("hunter2")) || len(kept) > 2*longestLine {
					t.Errorf("the recorder keeps %d bytes of the log", len(kept))
				}
			})
		})
	}
}

func TestEachOfManyRPCsGetsItsOwnCalls(t *testing.T) {
	for seed := range uint64(20) {
		synctest.Test(t, func(t *testing.T) {
			var r Recorder
			stderr := make(chan string, 1000)
			defer close(stderr)
			go func() {
				for text := range stderr {
					time.Sleep(time.Millisecond) // the log lags behind the responses
					r.log(text)
				}
			}()
			var group sync.WaitGroup
			for i := range uint64(30) {
				group.Go(func() {
					random, id := rand.New(rand.NewPCG(seed, i)), fmt.Sprint(i)
					tape := r.Begin(t.Context(), apply, topic)
					for _, text := range []string{
						line(rpcReceived, id), sent(id, "Put"), answered(id, "Put", 400+int(i)), exchange(id, "Get"+id, 200), line(rpcServed, id),
					} {
						time.Sleep(time.Duration(random.IntN(300)) * time.Millisecond)
						stderr <- text
					}
					expect(t, tape, fmt.Sprintf("SNS/Put %d, SNS/Get%d 200", 400+i, i))
				})
			}
			group.Wait()
		})
	}
}

// warm returns a recorder that has heard from its provider.
func warm() *Recorder {
	r := &Recorder{}
	r.log(line(rpcReceived, "first", "tf_rpc", "ConfigureProvider"))
	return r
}

func whole(id string, pairs ...any) string {
	return line(rpcReceived, id, pairs...) + exchange(id, "Put", 200) + line(rpcServed, id)
}

func TestLateLines(t *testing.T) {
	for delay, want := range map[time.Duration]string{patience - time.Second: "SNS/Put 200", patience + time.Second: ""} {
		for _, onTime := range []int{0, 3} {
			synctest.Test(t, func(t *testing.T) {
				r, lines := warm(), slices.Collect(strings.Lines(whole("a")))
				tape := r.Begin(t.Context(), apply, topic)
				r.log(lines[:onTime]...)
				defer time.AfterFunc(delay, func() { r.log(lines[onTime:]...) }).Stop()
				expect(t, tape, want)
			})
		}
	}
}

func TestAnOverdueStartIsNotTakenForTheNextRPCs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := warm()
		first, second := r.Begin(t.Context(), apply, topic), r.Begin(t.Context(), apply, topic)
		r.log(whole("first's"))
		expect(t, first, "")
		expect(t, second, "")

		other := r.Begin(t.Context(), apply, "aws_vpc")
		r.log(whole("b", "tf_resource_type", "aws_vpc"))
		expect(t, other, "SNS/Put 200")
	})
}

func TestAGarbledLineSpoilsOnlyOpenRecords(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := warm()
		before := r.Begin(t.Context(), apply, topic)
		r.log(whole("a"))
		waiting := r.Begin(t.Context(), apply, topic)
		r.log("{" + callSent + "\n" + whole("b"))
		after := r.Begin(t.Context(), apply, topic)
		r.log(whole("c"))
		expect(t, before, "SNS/Put 200")
		expect(t, waiting, "")
		expect(t, after, "SNS/Put 200")
	})
}

func TestADataSourceIsRecorded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := warm()
		tape := r.Begin(t.Context(), "ReadDataSource", topic)
		r.log(whole("a", "tf_rpc", "ReadDataSource", "tf_resource_type", "", "tf_data_source_type", topic))
		expect(t, tape, "SNS/Put 200")
	})
}

func TestASilentProviderDelaysOnlyOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var r Recorder
		began := time.Now()
		for i := range 10 {
			expect(t, r.Begin(t.Context(), apply, fmt.Sprint("type", i%3)), "")
		}
		if waited := time.Since(began); waited != firstPatience {
			t.Errorf("waited %s", waited)
		}
	})
}

func TestACanceledRPCLeavesTheQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := warm()
		first := r.Begin(t.Context(), apply, topic)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		expect(t, r.Begin(ctx, apply, topic), "")
		r.log(whole("a"))
		expect(t, first, "SNS/Put 200")
	})
}
