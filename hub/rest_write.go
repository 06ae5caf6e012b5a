package hub

import (
	"context"
	"net/http"
	"strconv"

	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/room"
	"github.com/collabhub/collabhub/internal/wire"
)

type position struct {
	Epoch string `json:"epoch"`
	Seq   int64  `json:"seq"`
}

func (h *Hub) create(c *restCall) *document.Refusal {
	a, refusal := h.perform(c, "create")
	return c.answer(summarize(a.Meta, a.Seq), refusal)
}

func (h *Hub) retitle(c *restCall) *document.Refusal {
	a, refusal := h.perform(c, "retitle")
	return c.answer(summarize(a.Meta, a.Seq), refusal)
}

func (h *Hub) write(c *restCall) *document.Refusal {
	a, refusal := h.perform(c, "write")
	return c.answer(position{a.Meta.Epoch, a.Seq}, refusal)
}

func (h *Hub) lock(c *restCall) *document.Refusal {
	a, refusal := h.perform(c, "lock")
	return c.answer(lockList{a.Locks}, refusal)
}

func (h *Hub) unlock(c *restCall) *document.Refusal {
	a, refusal := h.perform(c, "unlock")
	return c.answer(position{a.Meta.Epoch, a.Seq}, refusal)
}

func (h *Hub) delete(c *restCall) *document.Refusal {
	refusal := h.performQuietly(c, document.Delete{})
	if refusal == nil {
		_ = h.history.Archive(c.Context(), c.doc) // erases it before the answer is sent; should that fail, its job will
	}
	return refusal
}

// performQuietly serves a call that has no body, and whose answer has none.
func (h *Hub) performQuietly(c *restCall, action document.Action) *document.Refusal {
	_, refusal := h.rooms.Do(c.Context(), c.doc, document.Request{Author: c.author, Action: action}, 0)
	if refusal == nil {
		c.WriteHeader(http.StatusNoContent)
	}
	return refusal
}

// perform reads the body of a call, and has the document decide it.
func (h *Hub) perform(c *restCall, name string) (room.Answer, *document.Refusal) {
	text, refusal := c.readBody(h.settings.MessageBytes)
	if refusal != nil {
		return room.Answer{}, refusal
	}
	body, refusal := wire.ParseBody(name, text, &h.settings.Limits)
	if refusal != nil {
		return room.Answer{}, refusal
	}
	request := document.Request{Author: c.author, Action: body.Action}
	request.Author.Tag = body.Owner
	if key := c.Request.Header.Get("Idempotency-Key"); key != "" && name == "write" {
		request.Once = &document.Idempotency{Key: document.Digest([]byte(strconv.Quote(c.author.User) + key)), Digest: document.Digest(text)}
	}
	// The room holds the request even if the sender has gone, so its claim must last as long.
	return h.rooms.Do(context.WithoutCancel(c.Context()), c.doc, request, len(text))
}
