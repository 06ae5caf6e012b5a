package history

import (
	"bytes"
	"context"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/rawjson"
)

const (
	summaryPage = 256
	pageBytes   = 4 << 20
)

// A Query selects records of a document.
type Query struct {
	Doc string
	// Meta is the document's current one.
	Meta document.Meta
	// Keys are all of them if there are none.
	Keys []string
	// Before is above every seq that is wanted.
	Before int64
}

// A Page is records as JSON, the newest first.
type Page struct {
	Records []rawjson.Value
	More    bool
}

// Read returns up to limit records. So that a seq says where to go on, a page ends with a whole change, unless it has only one.
func (k *Keeper) Read(ctx context.Context, q Query, limit int) (Page, error) {
	var page Page
	var last int64
	size, whole := 0, 0
	err := k.scan(ctx, q, func(r record) bool {
		if r.seq != last {
			last, whole = r.seq, len(page.Records)
		}
		if page.More = len(page.Records) == limit || size > pageBytes; !page.More {
			page.Records, size = append(page.Records, bytes.Clone(r.line)), size+len(r.line)
		} else if whole > 0 {
			page.Records = page.Records[:whole]
		}
		return !page.More
	})
	return page, err
}

// ValueAt returns what the query's one key held after a seq: nil if nothing. History
// knows that from the last change up to the seq, or else from a change that comes next.
func (k *Keeper) ValueAt(ctx context.Context, q Query, seq int64) (value rawjson.Value, known bool, err error) {
	q.Before = seq + 2
	err = k.scan(ctx, q, func(r record) bool {
		var fields struct {
			Value    rawjson.Value `json:"value"`
			Previous rawjson.Value `json:"previous"`
			Partial  bool          `json:"partial"`
			Unlocked rawjson.Value `json:"unlocked"`
		}
		if rawjson.Unmarshal(r.line, &fields) != nil || fields.Unlocked != nil || r.seq > seq && fields.Partial {
			return true
		}
		if value, known = fields.Value, true; r.seq > seq {
			value = fields.Previous
		}
		return false
	})
	return value, known, err
}

// A selection is a query, ready to test records and summaries.
type selection struct {
	before, oldest int64
	keys           map[string]bool
	hashes         []uint64
}

func (k *Keeper) selectionOf(q Query) selection {
	s := selection{before: q.Before, oldest: k.oldestKept(), keys: map[string]bool{}}
	for _, key := range q.Keys {
		quoted := rawjson.AppendString(nil, key)
		s.keys[string(quoted)], s.hashes = true, append(s.hashes, xxhash.Sum64(quoted))
	}
	return s
}

func (s selection) takes(r record) bool {
	return r.seq < s.before && r.at >= s.oldest && (len(s.keys) == 0 || s.keys[string(r.key)])
}

func (s selection) mayTake(segment summary) bool {
	return segment.FirstSeq < s.before && segment.LastAt >= s.oldest && (len(s.keys) == 0 || slices.ContainsFunc(s.hashes, segment.mayHave))
}

// scan visits the selected records, the newest first, until visit returns false.
func (k *Keeper) scan(ctx context.Context, q Query, visit func(record) bool) error {
	if k.keepFor == 0 {
		return nil
	}
	select {
	case k.reading <- struct{}{}:
		defer func() { <-k.reading }()
	case <-ctx.Done():
		return ctx.Err()
	}
	ix, _, err := k.readIndex(ctx, q.Doc)
	if err != nil {
		return err
	}
	if ix.Life != lifeOf(q.Meta) {
		ix = index{}
	}
	wanted := k.selectionOf(q)
	if q.Before > ix.Through+1 {
		var recent []record
		if _, err := eachRecord(ctx, k.store, q.Doc, ix.Through, func(r record) {
			if wanted.takes(r) {
				recent = append(recent, record{seq: r.seq, line: bytes.Clone(r.line)})
			}
		}); err != nil {
			return err
		}
		for _, r := range slices.Backward(recent) {
			if !visit(r) {
				return nil
			}
		}
		wanted.before = ix.Through + 1 // the last segment may have grown since
	}
	return k.scanSegments(ctx, q.Doc, ix, wanted, visit)
}

func (k *Keeper) scanSegments(ctx context.Context, doc string, ix index, wanted selection, visit func(record) bool) error {
	for next := ix.Next; next > ix.First; next -= summaryPage {
		first := max(ix.First, next-summaryPage)
		summaries, err := k.readSummaries(ctx, doc, first, next)
		if err != nil {
			return err
		}
		for i, text := range slices.Backward(summaries) {
			if text == nil {
				return nil // it has just been trimmed
			}
			s, err := parseSummary(text)
			if err != nil {
				return err
			}
			if !wanted.mayTake(s) {
				continue
			}
			rows, err := k.store.ReadArchive(ctx, doc, segmentKey(first+i))
			if err != nil || rows[0] == nil {
				return err
			}
			records, err := unpack(rows[0])
			if err != nil {
				return err
			}
			for _, r := range slices.Backward(records) {
				if wanted.takes(r) && !visit(r) {
					return nil
				}
			}
		}
	}
	return nil
}
