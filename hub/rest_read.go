package hub

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/rawjson"
	"github.com/collabhub/collabhub/internal/room"
	"github.com/collabhub/collabhub/internal/wire"
	"github.com/collabhub/collabhub/lock"
)

type summary struct {
	Kind  string `json:"kind"`
	Title string `json:"title,omitzero"`
	Epoch string `json:"epoch"`
	Seq   int64  `json:"seq"`
}

func summarize(meta document.Meta, seq int64) summary {
	return summary{Kind: meta.Kind, Title: meta.Title, Epoch: meta.Epoch, Seq: seq}
}

type content struct {
	summary
	snapshot *document.Snapshot
}

func (h *Hub) readContent(c *restCall) (content, *document.Refusal) {
	return room.ReadAs(c.Context(), h.rooms, c.doc, c.author, room.WithContent, func(s *document.State) content {
		return content{summarize(s.Meta, s.Seq), s.Snapshot()}
	})
}

// listedPartBytes is what a part takes in the sorted list.
const listedPartBytes = 48

func (h *Hub) read(c *restCall) *document.Refusal {
	doc, refusal := h.readContent(c)
	if refusal != nil {
		return refusal
	}
	if refusal := c.holdAnswer(doc.snapshot.Len * listedPartBytes); refusal != nil {
		return refusal
	}
	parts := slices.AppendSeq(make([]document.Part, 0, doc.snapshot.Len), doc.snapshot.Parts())
	slices.SortFunc(parts, func(a, b document.Part) int { return strings.Compare(a.Key, b.Key) })

	setContentType(c.ResponseWriter, "application/json")
	chunk := rawjson.Marshal(doc.summary)
	chunk = append(chunk[:len(chunk)-1], `,"parts":[`...)
	for i, part := range parts {
		if i > 0 {
			chunk = append(chunk, ',')
		}
		if chunk = wire.AppendPart(chunk, part); len(chunk) >= chunkBytes {
			if !write(c.ResponseWriter, chunk) {
				return nil
			}
			chunk = chunk[:0]
		}
	}
	write(c.ResponseWriter, append(chunk, "]}\n"...))
	return nil
}

func (h *Hub) changes(c *restCall) *document.Refusal {
	after, err := strconv.ParseInt(cmp.Or(c.URL.Query().Get("after"), "0"), 10, 64)
	if err != nil || after < 0 {
		return document.Refuse(document.Invalid, "after must be a seq")
	}
	page, refusal := h.rooms.Changes(c.Context(), c.doc, c.author, after)
	changes := make([]rawjson.Value, len(page.Changes))
	for i, change := range page.Changes {
		changes[i] = change
	}
	return c.answer(struct {
		Epoch     string          `json:"epoch"`
		Changes   []rawjson.Value `json:"changes"`
		More      bool            `json:"more"`
		Truncated bool            `json:"truncated,omitzero"`
	}{page.Epoch, changes, page.More, page.Truncated}, refusal)
}

func (h *Hub) members(c *restCall) *document.Refusal {
	type memberList struct {
		Members  []document.Member `json:"members"`
		Unlisted int               `json:"unlisted,omitzero"`
	}
	return c.answer(room.ReadAs(c.Context(), h.rooms, c.doc, c.author, room.WithoutContent, func(s *document.State) memberList {
		return memberList{s.Members(), s.Unlisted()}
	}))
}

type lockList struct {
	Locks []lock.Lock `json:"locks"`
}

func (h *Hub) locks(c *restCall) *document.Refusal {
	return c.answer(room.ReadAs(c.Context(), h.rooms, c.doc, c.author, room.WithoutContent, func(s *document.State) lockList {
		return lockList{s.Locks()}
	}))
}
