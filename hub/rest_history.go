package hub

import (
	"cmp"
	"context"
	"strconv"

	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/history"
	"github.com/collabhub/collabhub/internal/rawjson"
	"github.com/collabhub/collabhub/internal/room"
	"github.com/collabhub/collabhub/internal/wire"
)

const maxHistoryKeys = 100

// queryHistory selects all that the document has of some keys now.
func (h *Hub) queryHistory(c *restCall, keys ...string) (history.Query, *document.Refusal) {
	return room.ReadAs(c.Context(), h.rooms, c.doc, c.author, room.WithoutContent, func(s *document.State) history.Query {
		return history.Query{Doc: c.doc, Meta: s.Meta, Keys: keys, Before: s.Seq + 1}
	})
}

func (h *Hub) readHistory(c *restCall) *document.Refusal {
	params := c.URL.Query()
	limit, refusal := c.pageSize()
	if refusal != nil {
		return refusal
	}
	before, err := strconv.ParseInt(cmp.Or(params.Get("before"), "0"), 10, 64)
	if err != nil || before < 0 {
		return document.Refuse(document.Invalid, "before must be a seq")
	}
	if len(params["key"]) > maxHistoryKeys {
		return document.Refuse(document.TooLarge, "one call may ask for the history of %d keys", maxHistoryKeys)
	}
	query, refusal := h.queryHistory(c, params["key"]...)
	if refusal != nil {
		return refusal
	}
	if params.Get("before") != "" {
		query.Before = min(query.Before, before)
	}
	page, err := h.history.Read(c.Context(), query, limit)
	if err != nil {
		return h.unavailable("a document's history cannot be read", err)
	}
	return c.answer(struct {
		Epoch   string          `json:"epoch"`
		History []rawjson.Value `json:"history"`
		More    bool            `json:"more"`
	}{query.Meta.Epoch, page.Records, page.More}, nil)
}

func (h *Hub) restorePart(c *restCall) *document.Refusal {
	if refusal := c.author.Role.Check(document.Editor); refusal != nil {
		return refusal
	}
	text, refusal := c.readBody(smallBodyBytes + h.settings.KeyBytes)
	if refusal != nil {
		return refusal
	}
	body, refusal := wire.ParseRestore(text, &h.settings.Limits)
	if refusal != nil {
		return refusal
	}
	query, refusal := h.queryHistory(c, body.Key)
	if refusal != nil {
		return refusal
	}
	if body.Seq >= query.Before {
		return document.Refuse(document.Invalid, "seq %d is above the document's, %d", body.Seq, query.Before-1)
	}
	value, known, err := h.history.ValueAt(c.Context(), query, body.Seq)
	if err != nil {
		return h.unavailable("a document's history cannot be read", err)
	}
	if !known {
		return document.Refuse(document.Invalid, "history does not say what %q held at seq %d", body.Key, body.Seq)
	}
	body.Value = value
	request := document.Request{Author: c.author, Action: body.Revert}
	request.Author.Tag = body.Owner
	a, refusal := h.rooms.Do(context.WithoutCancel(c.Context()), c.doc, request, len(value))
	return c.answer(position{a.Meta.Epoch, a.Seq}, refusal)
}
