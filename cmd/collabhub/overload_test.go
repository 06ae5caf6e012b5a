//go:build linux

package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/collabhub/collabhub/hub"
	"github.com/collabhub/collabhub/internal/testkit"
)

// A crowd asks a real hub for more than its memory. Its members hold on to what they get, and ignore refusals.
type crowd struct {
	testkit.Endpoint
	ctx context.Context
	// Together they send offered bytes, in pieces of up to largest.
	offered, largest int
}

const maxCrowd = 8500 // more than the largest hub here takes; all crowds together stay under 20,000 open files

var overloads = map[string]func(crowd){
	"unfinished headers": func(c crowd) {
		c.offered = min(c.offered, 128<<20) // the hub takes few of these
		c.each(60_000, func(int) { c.sendRaw("GET /healthz HTTP/1.1\r\nHost: hub\r\nX: ", 60_000) })
	},
	"unfinished hellos": func(c crowd) {
		c.each(250_000, func(int) { c.begin(c.dial("heavy"), 250_000) })
	},
	"unfinished messages": func(c crowd) {
		c.each(c.largest, func(i int) { c.begin(c.join("heavy", i), c.largest) })
	},
	"unfinished bodies": func(c crowd) {
		c.each(c.largest, func(i int) {
			const head = "POST /v1/docs/heavy/write HTTP/1.1\r\nHost: hub\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n"
			c.sendRaw(fmt.Sprintf(head, member(i), c.largest+1), c.largest)
		})
	},
	"connections": func(c crowd) {
		c.each(50_000, func(i int) { c.join(fmt.Sprint("doc", i/10), i) })
	},
	"one growing document": func(c crowd) {
		c.each(c.largest, func(i int) { c.post("heavy", i, paste(i, c.largest, 200)) })
	},
	"many open documents": func(c crowd) {
		c.each(c.largest, func(i int) {
			if conn := c.join(fmt.Sprint("doc", i), i); conn != nil {
				go func() {
					for conn.SetReadLimit(-1); discard(c.ctx, conn) == nil; {
						continue
					}
				}()
			}
			c.post(fmt.Sprint("doc", i), i, paste(0, c.largest, 100_000))
		})
	},
	"clients that do not read": func(c crowd) {
		const size, each = 500_000, 16 << 20
		write := paste(0, size, size)
		c.each(each, func(i int) {
			conn := c.join(fmt.Sprint("doc", i), i)
			for id := 0; conn != nil && id < each/size; id++ {
				_ = conn.Write(c.ctx, websocket.MessageText, fmt.Appendf(nil, `{"id":%d,"type":"write",%s`, id, write[1:]))
			}
		})
	},
}

func member(i int) string { return testkit.Token(fmt.Sprint("member", i), hub.Editor) }

// paste returns a write of nearly size bytes, in ops of opSize.
func paste(prefix, size, opSize int) string {
	ops, value := make([]string, size/opSize), strings.Repeat("x", opSize-50)
	for i := range ops {
		ops[i] = fmt.Sprintf(`{"op":"set","key":"%d:%d","value":"%s"}`, prefix, i, value)
	}
	return `{"base":0,"ops":[` + strings.Join(ops, ",") + `]}`
}

func discard(ctx context.Context, conn *websocket.Conn) error {
	_, message, err := conn.Reader(ctx)
	if err == nil {
		_, err = io.Copy(io.Discard, message)
	}
	return err
}

// each has as many members act as it takes to send what is offered, a few at a time.
func (c crowd) each(size int, act func(i int)) {
	var acting sync.WaitGroup
	const atOnce = 3
	for first := range atOnce {
		acting.Go(func() {
			for i := first; i < min(c.offered/size, maxCrowd); i += atOnce {
				act(i)
			}
		})
	}
	acting.Wait()
}

func (c crowd) sendRaw(head string, padding int) {
	if conn, err := new(net.Dialer).DialContext(c.ctx, "tcp", strings.TrimPrefix(c.URL, "http://")); err == nil {
		context.AfterFunc(c.ctx, func() { _ = conn.Close() })
		_, _ = io.WriteString(conn, head+strings.Repeat("x", padding))
	}
}

func (c crowd) post(doc string, i int, body string) {
	request := testkit.Must(http.NewRequestWithContext(c.ctx, http.MethodPost, c.URL+"/v1/docs/"+doc+"/write", strings.NewReader(body)))
	request.Header.Set("Authorization", "Bearer "+member(i))
	if response, err := c.HTTP.Do(request); err == nil {
		_ = response.Body.Close()
		if response.StatusCode != http.StatusOK && response.Header.Get("Retry-After") == "" {
			c.T.Errorf("a write got %s, which does not say to try again", response.Status)
		}
	}
}

// dial and join return nil if the hub refuses.
func (c crowd) dial(doc string) *websocket.Conn {
	conn, _, err := websocket.Dial(c.ctx, c.URL+"/v1/docs/"+doc+"/ws", &websocket.DialOptions{HTTPClient: c.HTTP})
	if err == nil {
		context.AfterFunc(c.ctx, func() { _ = conn.CloseNow() })
	}
	return conn
}

func (c crowd) join(doc string, i int) *websocket.Conn {
	conn := c.dial(doc)
	if conn == nil || conn.Write(c.ctx, websocket.MessageText, fmt.Appendf(nil, `{"type":"hello","token":%q}`, member(i))) != nil {
		return nil
	}
	_ = discard(c.ctx, conn) // the welcome
	return conn
}

func (c crowd) begin(conn *websocket.Conn, size int) {
	if conn == nil {
		return
	}
	if message, err := conn.Writer(c.ctx, websocket.MessageText); err == nil {
		_, _ = message.Write(make([]byte, size))
	}
}

// A strain is what an overload did to the hub.
type strain struct {
	// waits holds how long each write to another document took, shortest first.
	waits []time.Duration
	// These are peaks. Resident memory also counts the store's file, which the system can drop from it.
	liveMiB, anonymousMiB, residentMiB int
}

// overload has crowds of some kinds act at once.
func overload(t testing.TB, kinds []string, memory, offered, largest int) (s strain) {
	cmd := exec.CommandContext(context.WithoutCancel(t.Context()), testkit.Must(os.Executable()), "serve", "--listen", "127.0.0.1:0", "--secret", testkit.Secret)
	cmd.Dir, cmd.Env = t.TempDir(), []string{"RUN_AS_COLLABHUB=1", "GODEBUG=gctrace=1", fmt.Sprint("GOMEMLIMIT=", memory)}
	process := testkit.Start(t, cmd)
	line, _ := process.Line("listening on ")
	_, url, _ := strings.Cut(line, "listening on ")
	endpoint := testkit.NewEndpoint(t, url)
	bystander := endpoint.Join("quiet", member(-1))

	ctx, disperse := context.WithCancel(t.Context())
	var sending sync.WaitGroup
	defer sending.Wait()
	defer disperse()
	var finished atomic.Int32
	for _, kind := range kinds {
		sending.Go(func() {
			defer finished.Add(1)
			overloads[kind](crowd{Endpoint: endpoint, ctx: ctx, offered: offered, largest: largest})
		})
	}
	for done := false; !done; {
		done = int(finished.Load()) == len(kinds)
		time.Sleep(10 * time.Millisecond)
		started := time.Now()
		bystander.Write("a", fmt.Sprint(len(s.waits)))
		s.waits = append(s.waits, time.Since(started))
		status := string(testkit.Must(os.ReadFile(fmt.Sprintf("/proc/%d/status", process.ID()))))
		s.anonymousMiB, s.residentMiB = max(s.anonymousMiB, peak(status, `RssAnon:\s*`)>>10), peak(status, `VmHWM:\s*`)>>10
	}
	slices.Sort(s.waits)
	s.liveMiB = peak(process.Output(), `\d+->\d+->`)
	return s
}

// peak returns the largest number that follows a pattern.
func peak(text, pattern string) (most int) {
	for _, match := range regexp.MustCompile(pattern+`(\d+)`).FindAllStringSubmatch(text, -1) {
		most = max(most, testkit.Must(strconv.Atoi(match[1])))
	}
	return most
}

// The race detector multiplies resident memory, so this goes by what the collector finds in use.
func TestAnOverloadedHubStaysWithinItsMemoryAndServesOthers(t *testing.T) {
	const memoryMiB = 48
	for kind := range overloads {
		t.Run(kind, func(t *testing.T) {
			if live := overload(t, []string{kind}, memoryMiB<<20, 48<<20, 1<<20).liveMiB; live == 0 || live > memoryMiB {
				t.Errorf("the heap in use reached %d MiB of %d", live, memoryMiB)
			}
		})
	}
}

func BenchmarkOverload(b *testing.B) {
	run := func(name string, kinds ...string) {
		b.Run(name, func(b *testing.B) {
			s := overload(b, kinds, 512<<20, 2<<30, 16<<20-1000)
			b.ReportMetric(float64(s.liveMiB), "live-MiB")
			b.ReportMetric(float64(s.anonymousMiB), "anonymous-MiB")
			b.ReportMetric(float64(s.residentMiB), "resident-MiB")
			b.ReportMetric(s.waits[len(s.waits)/2].Seconds()*1000, "p50-ms")
			b.ReportMetric(s.waits[len(s.waits)*99/100].Seconds()*1000, "p99-ms")
		})
	}
	kinds := slices.Sorted(maps.Keys(overloads))
	for _, kind := range kinds {
		run(kind, kind)
	}
	run("all at once", kinds...)
}
