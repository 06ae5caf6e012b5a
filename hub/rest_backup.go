package hub

import (
	"bufio"
	"errors"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"sync"

	"go.uber.org/zap"

	"github.com/collabhub/collabhub/internal/backup"
	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/rawjson"
	"github.com/collabhub/collabhub/internal/room"
)

// heldReportBytes of a restore's answer wait for the upload to end, because many clients and proxies cannot do both at once.
const heldReportBytes = 4 << 20

// checkOperator refuses a token that is less than admin in any document.
func (c *restCall) checkOperator() *document.Refusal {
	roles := c.identity.Docs
	if roles["*"] != Admin || slices.ContainsFunc(slices.Collect(maps.Values(roles)), func(role Role) bool { return role != Admin }) {
		return document.Refuse(document.Forbidden, `this needs a token that is admin of "*", with no exception`)
	}
	return nil
}

// A stream is a call's two bodies, which may take any time as long as they keep moving.
type stream struct{ *restCall }

func (s stream) Read(data []byte) (int, error) {
	expectBody(s.ResponseWriter, stallTimeout)
	return s.Body.Read(data)
}

// drain takes the rest of an upload, whose sender would otherwise see a broken connection and not the answer.
func (s stream) drain() { _, _ = io.Copy(io.Discard, s) }

func (s stream) Write(data []byte) (int, error) {
	if !write(s.ResponseWriter, data) {
		return 0, errors.New("the client has gone or stalled")
	}
	return len(data), nil
}

func (h *Hub) backup(c *restCall) *document.Refusal {
	if refusal := c.checkOperator(); refusal != nil {
		return refusal
	}
	if err := h.store.Ping(c.Context()); err != nil {
		return h.unavailable("a backup cannot begin", err)
	}
	setContentType(c.ResponseWriter, backup.MediaType)
	file := backup.NewWriter(stream{c}, h.store.Now())
	err := h.rooms.Backup(c.Context(), file)
	if err == nil {
		err = file.Close()
	}
	if err != nil {
		h.log.Error("a backup has failed", zap.String("user", c.identity.User), zap.Error(err))
		panic(http.ErrAbortHandler) // so that no client takes what it has for a whole answer
	}
	h.log.Info("a backup has been taken", zap.String("user", c.identity.User))
	return nil
}

func (h *Hub) restore(c *restCall) *document.Refusal {
	if refusal := c.checkOperator(); refusal != nil {
		return refusal
	}
	query := c.URL.Query()
	replace, err := strconv.ParseBool(query.Get("replace"))
	if query.Has("replace") && err != nil {
		return document.Refuse(document.Invalid, "replace is true or false")
	}
	file, err := backup.NewReader(stream{c})
	if err != nil {
		stream{c}.drain()
		return document.Refuse(document.Invalid, "%v", err)
	}
	_ = http.NewResponseController(c.ResponseWriter).EnableFullDuplex() // HTTP/2 always is
	setContentType(c.ResponseWriter, "application/jsonl")

	named := slices.Compact(slices.Sorted(slices.Values(query["doc"])))
	found := make([]bool, len(named))
	report := &restoreReport{lines: bufio.NewWriterSize(stream{c}, heldReportBytes)}
	by := document.Author{Name: c.identity.Name, Role: Admin}
	by.User = c.identity.User
	err = h.rooms.RestoreBackup(c.Context(), room.Restoration{
		From: file, By: by, Replace: replace, Done: report.add,
		Wanted: func(doc string) bool {
			i, isNamed := slices.BinarySearch(named, doc)
			if isNamed {
				found[i] = true
			}
			return isNamed || len(named) == 0
		},
	})
	for i, doc := range named {
		if !found[i] && err == nil {
			report.add(doc, document.Refuse(document.Invalid, "it is not in the backup"))
		}
	}
	h.log.Info("a restore has ended", zap.String("user", by.User), zap.Bool("replace", replace), zap.Any("documents", report.totals), zap.Error(err))
	if err != nil {
		stream{c}.drain()
	}
	report.end(err)
	return nil
}

type restoreReport struct {
	mu     sync.Mutex
	lines  *bufio.Writer
	totals backup.Totals
}

func (r *restoreReport) add(doc string, refusal *document.Refusal) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case refusal == nil:
		r.totals.Restored++
	case refusal.Code == document.Conflict || refusal.Code == document.Deleted:
		r.totals.Skipped++
		r.write(backup.Report{Doc: doc, Skipped: refusal.Message})
	default:
		r.totals.Failed++
		r.write(backup.Report{Doc: doc, Failed: refusal.Message})
	}
}

func (r *restoreReport) end(err error) {
	last := backup.Report{Totals: &r.totals}
	if err != nil {
		last.Error = err.Error()
	}
	r.write(last)
	_ = r.lines.Flush()
}

// write ignores a client that has gone, since the end of its upload ends the restore.
func (r *restoreReport) write(line backup.Report) {
	_, _ = r.lines.Write(append(rawjson.Marshal(&line), '\n'))
}
