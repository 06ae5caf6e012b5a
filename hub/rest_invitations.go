package hub

import (
	"context"
	"crypto/rand"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/collabhub/collabhub/internal/auth"
	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/rawjson"
	"github.com/collabhub/collabhub/internal/room"
	"github.com/collabhub/collabhub/internal/wire"
)

// smallBodyBytes bounds the calls about invitations, two of which need no token.
const smallBodyBytes = 4 << 10

// A sharedInvitation has its code in place of its key.
type sharedInvitation struct {
	document.Invitation
	Code string `json:"code"`
}

func share(doc string, invitation document.Invitation) sharedInvitation {
	code := auth.Code(doc, invitation)
	invitation.Key = ""
	return sharedInvitation{invitation, code}
}

func (h *Hub) invite(c *restCall) *document.Refusal {
	text, refusal := c.readBody(smallBodyBytes)
	if refusal != nil {
		return refusal
	}
	invite, refusal := wire.ParseInvite(text, &h.settings.Limits)
	if refusal != nil {
		return refusal
	}
	invite.ID, invite.Key = uuid.NewString(), rand.Text()+rand.Text()
	a, refusal := h.rooms.Do(c.Context(), c.doc, document.Request{Author: c.author, Action: invite}, 0)
	if refusal != nil {
		return refusal
	}
	return c.answer(share(c.doc, *a.Invitation), nil)
}

func (h *Hub) invitations(c *restCall) *document.Refusal {
	if refusal := c.author.Role.Check(document.Owner); refusal != nil {
		return refusal
	}
	current, refusal := room.ReadAs(c.Context(), h.rooms, c.doc, c.author, room.WithoutContent, func(s *document.State) []document.Invitation {
		return s.Invitations(h.store.Now())
	})
	var list struct {
		Invitations []sharedInvitation `json:"invitations"`
	}
	for _, invitation := range current {
		list.Invitations = append(list.Invitations, share(c.doc, invitation))
	}
	return c.answer(list, refusal)
}

func (h *Hub) uninvite(c *restCall) *document.Refusal {
	return h.performQuietly(c, document.Uninvite{ID: c.item})
}

// An offer is what someone with a code learns of their invitation.
type offer struct {
	Doc     string        `json:"doc"`
	Kind    string        `json:"kind"`
	Title   string        `json:"title"`
	Role    document.Role `json:"role"`
	By      string        `json:"by"`
	Expires int64         `json:"expires"`
	User    string        `json:"user,omitzero"`
	Token   string        `json:"token,omitzero"`

	invitation document.Invitation
	name       string
}

func (h *Hub) readOffer(c *restCall) (offer, *document.Refusal) {
	text, refusal := c.readBody(smallBodyBytes)
	if refusal != nil {
		return offer{}, refusal
	}
	code, name, refusal := wire.ParseAcceptance(text, &h.settings.Limits)
	if refusal != nil {
		return offer{}, refusal
	}
	doc, invitation, refusal := h.verifier.Redeem(c.Context(), code)
	if refusal != nil {
		return offer{}, refusal
	}
	return room.Read(c.Context(), h.rooms, doc, room.WithoutContent, func(s *document.State) offer {
		return offer{
			Doc: doc, Kind: s.Kind, Title: s.Title, Role: invitation.Role, By: invitation.By, Expires: invitation.Expires,
			invitation: invitation, name: strings.Join(strings.Fields(name), " "),
		}
	})
}

// A guest's name is shown with a mark, which a long, padded or reversed one could hide.
const maxGuestName = 40

func invisible(r rune) bool {
	const nonJoiner, joiner, blankBraille = '\u200c', '\u200d', '\u2800' // some scripts need the first two
	return r == blankBraille || r != nonJoiner && r != joiner && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Other_Default_Ignorable_Code_Point)
}

func (h *Hub) preview(c *restCall) *document.Refusal { return c.answer(h.readOffer(c)) }

func (h *Hub) accept(c *restCall) *document.Refusal {
	o, refusal := h.readOffer(c)
	if refusal != nil {
		return refusal
	}
	if o.name == "" || utf8.RuneCountInString(o.name) > maxGuestName || strings.ContainsFunc(o.name, invisible) {
		return document.Refuse(document.Invalid, "a guest needs a name of up to %d visible characters", maxGuestName)
	}
	var err error
	if o.User, o.Token, err = auth.SignGuest(o.Doc, o.invitation, o.name); err != nil {
		return document.Refuse(document.Invalid, "%v", err)
	}
	return c.answer(o, nil)
}

// findInvitation reads the store directly, so that a made-up code opens no room.
func (h *Hub) findInvitation(ctx context.Context, doc, id string) (invitation document.Invitation, refusal *document.Refusal) {
	if document.CheckID(doc) != nil || uuid.Validate(id) != nil {
		return invitation, document.RefuseUninvited()
	}
	row, err := h.store.Row(ctx, doc, document.Invitations, id)
	if err == nil && row != nil {
		err = rawjson.Unmarshal(row, &invitation)
	}
	switch {
	case err != nil:
		return invitation, h.unavailable("an invitation cannot be read", err)
	case invitation.Expires <= h.store.Now().UnixMilli():
		return invitation, document.RefuseUninvited()
	}
	return invitation, nil
}

func (h *Hub) me(c *restCall) *document.Refusal {
	id := c.identity
	return c.answer(struct {
		User    string                   `json:"user"`
		Name    string                   `json:"name"`
		Docs    map[string]document.Role `json:"docs"`
		Guest   bool                     `json:"guest"`
		Expires int64                    `json:"expires"`
	}{id.User, id.Name, id.Docs, id.Guest(), id.Expires.UnixMilli()}, nil)
}
