package hub

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/collabhub/collabhub/internal/auth"
	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/room"
)

const (
	defaultPageSize = 100
	maxPageSize     = 1000
)

type listedDoc struct {
	ID    string        `json:"id"`
	Kind  string        `json:"kind"`
	Title string        `json:"title"`
	Role  document.Role `json:"role"`
}

func (h *Hub) list(c *restCall) *document.Refusal {
	return answerPage(h, c, func(d listedDoc) string { return d.ID }, func(after string, enough int) ([]listedDoc, error) {
		return h.readableDocs(c.Context(), c.identity, after, enough)
	})
}

func (h *Hub) listLive(c *restCall) *document.Refusal {
	if refusal := c.checkOperator(); refusal != nil {
		return refusal
	}
	return answerPage(h, c, func(d room.LiveDocument) string { return d.ID }, func(after string, enough int) ([]room.LiveDocument, error) {
		return h.rooms.Live(c.Context(), c.URL.Query().Get("prefix"), after, enough)
	})
}

func (c *restCall) pageSize() (int, *document.Refusal) {
	limit, err := strconv.Atoi(cmp.Or(c.URL.Query().Get("limit"), strconv.Itoa(defaultPageSize)))
	if err != nil || limit < 1 || limit > maxPageSize {
		return 0, document.Refuse(document.Invalid, "limit must be from 1 to %d", maxPageSize)
	}
	return limit, nil
}

// answerPage answers with the page of documents that the query asks for.
func answerPage[T any](h *Hub, c *restCall, id func(T) string, read func(after string, enough int) ([]T, error)) *document.Refusal {
	limit, refusal := c.pageSize()
	if refusal != nil {
		return refusal
	}
	docs, err := read(c.URL.Query().Get("after"), limit+1)
	if err != nil {
		return h.unavailable("the list of documents cannot be read", err)
	}
	page := struct {
		Docs []T    `json:"docs"`
		More bool   `json:"more"`
		Next string `json:"next,omitzero"`
	}{Docs: docs[:min(len(docs), limit)], More: len(docs) > limit}
	if page.More {
		page.Next = id(docs[limit-1])
	}
	return c.answer(page, nil)
}

// readableDocs reads only the stretches of the list that the token names, until it has enough.
func (h *Hub) readableDocs(ctx context.Context, identity auth.Identity, after string, enough int) ([]listedDoc, error) {
	var docs []listedDoc
	for _, pattern := range patternsInOrder(identity) {
		prefix, wildcard := strings.CutSuffix(pattern, "*")
		pageSize := 1
		if wildcard {
			pageSize = enough
		}
		for more := wildcard || prefix > after; more && len(docs) < enough; {
			listings, err := h.store.List(ctx, prefix, after, pageSize)
			if err != nil {
				return nil, err
			}
			for _, listing := range listings {
				if !wildcard && listing.Doc != prefix {
					break
				}
				meta, err := document.ParseMeta(listing.Meta)
				if err != nil {
					return nil, err
				}
				revoked, err := h.revokedIn(ctx, listing.Doc, meta, identity)
				if err != nil {
					return nil, err
				}
				if role, refusal := identity.Role(listing.Doc); refusal == nil && meta.Created && !revoked {
					docs = append(docs, listedDoc{ID: listing.Doc, Kind: meta.Kind, Title: meta.Title, Role: role})
				}
				after = listing.Doc
			}
			more = wildcard && len(listings) == pageSize
		}
	}
	return docs, nil
}

// patternsInOrder sorts by where each pattern's documents begin, so that one pass meets them all in order.
func patternsInOrder(identity auth.Identity) []string {
	return slices.SortedFunc(maps.Keys(identity.Docs), func(a, b string) int {
		return cmp.Compare(strings.TrimSuffix(a, "*"), strings.TrimSuffix(b, "*"))
	})
}
