package hub_test

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/collabhub/collabhub/internal/backup"
	"github.com/collabhub/collabhub/internal/document"
)

func madeUpBackup(docs, partsEach int) []byte {
	var file bytes.Buffer
	w := backup.NewWriter(&file, time.Now())
	saved := &document.Saved{Seq: 1, Meta: document.Meta{Format: document.Format, Kind: document.Plain, Created: true, Permanent: true}}
	parts := make([]document.Part, partsEach)
	for doc := range docs {
		for i := range parts {
			parts[i] = document.Part{Key: fmt.Sprintf("s1:%d:%d", i/10, i%10), Version: 1, Value: fmt.Appendf(nil, `"value %d"`, (doc*partsEach+i)*7919)}
		}
		slices.SortFunc(parts, func(a, b document.Part) int { return cmp.Compare(a.Key, b.Key) })
		_ = w.Write(backup.Document{ID: document.Digest(fmt.Append(nil, doc)), Saved: saved}, parts)
	}
	_ = w.Close()
	return file.Bytes()
}

// BenchmarkBackup restores into an empty hub and backs it up, while another document is being edited.
func BenchmarkBackup(b *testing.B) {
	for _, size := range []struct{ docs, parts int }{{10_000, 20}, {1, 1_000_000}} {
		file := madeUpBackup(size.docs, size.parts)
		run := func(store string, start func(*testing.B) *replica) {
			b.Run(fmt.Sprintf("%s/%dx%d", store, size.docs, size.parts), func(b *testing.B) {
				for b.Loop() {
					r := start(b)
					whileEditing(b, r, "restore", func() {
						if report := r.restore(file, ""); report != totals(size.docs, 0, 0) {
							b.Error(report)
						}
					})
					whileEditing(b, r, "backup", func() { b.ReportMetric(float64(len(r.backup()))/1e6, "MB") })
				}
			})
		}
		run("embedded", func(b *testing.B) *replica { return startEmbedded(b) })
		run("redis", func(b *testing.B) *replica { return newCluster(b).start() })
	}
}

// whileEditing reports how long work takes, and the longest wait of someone who writes every 10 ms meanwhile.
func whileEditing(b *testing.B, r *replica, name string, work func()) {
	editor, done := r.Join("other", ann), make(chan struct{})
	go func() {
		defer close(done)
		started := time.Now()
		work()
		b.ReportMetric(time.Since(started).Seconds(), name+"-s")
	}()
	var worst time.Duration
	for {
		select {
		case <-done:
			b.ReportMetric(float64(worst.Milliseconds()), name+"-worst-write-ms")
			return
		case <-time.After(10 * time.Millisecond):
			started := time.Now()
			editor.Write("a", "1")
			worst = max(worst, time.Since(started))
		}
	}
}
