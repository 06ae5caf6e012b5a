package wire

import (
	"cmp"
	"unicode/utf8"

	"github.com/collabhub/collabhub/internal/document"
)

const (
	maxOwnerBytes = 256
	maxTitleBytes = 1024
)

// A Body is the request in a REST call.
type Body struct {
	Action document.Action
	// Owner tells apart the lock owners of one user.
	Owner string
}

// ParseBody reads the body of a "create", "retitle", "write", "lock" or "unlock" call. An empty one has no fields.
func ParseBody(call string, data []byte, limits *document.Limits) (Body, *document.Refusal) {
	if len(data) == 0 {
		data = []byte("{}")
	}
	var f bodyFields
	if refusal := f.decode(data, &f, limits); refusal != nil {
		return Body{}, refusal
	}
	switch {
	case call == "create":
		return f.create()
	case call == "retitle" && f.Title == nil:
		return Body{}, document.Refuse(document.Invalid, "this needs a title")
	case call == "retitle":
		_, refusal := f.create()
		return Body{Action: document.Retitle{Title: string(*f.Title)}}, refusal
	}
	if refusal := checkLength("an owner tag", f.Owner, maxOwnerBytes); refusal != nil {
		return Body{}, refusal
	}
	action, refusal := f.action(call, limits)
	if w, ok := action.(document.Write); ok && refusal == nil {
		if w.Base > 0 && f.Epoch == "" {
			return Body{}, document.Refuse(document.Invalid, "a write with a base above 0 needs the epoch that came with it")
		}
		w.Epoch = f.Epoch
		action = w
	}
	return Body{Action: action, Owner: string(f.Owner)}, refusal
}

type bodyFields struct {
	requestFields
	Epoch string `json:"epoch"`
	Owner text   `json:"owner"`
	Kind  text   `json:"kind"`
	Title *text  `json:"title"`
}

func (f *bodyFields) create() (Body, *document.Refusal) {
	body := Body{Action: document.Create{Kind: string(f.Kind), Title: (*string)(f.Title)}}
	if f.Title == nil {
		return body, nil
	}
	return body, CheckTitle(string(*f.Title))
}

// CheckTitle refuses text that cannot be a document's title.
func CheckTitle(title string) *document.Refusal {
	if !utf8.ValidString(title) {
		return document.Refuse(document.Invalid, "the title is not valid UTF-8")
	}
	return checkLength("a title", title, maxTitleBytes)
}

// ParseInvite reads the role and TTL of a new invitation.
func ParseInvite(data []byte, limits *document.Limits) (document.Invite, *document.Refusal) {
	var f struct {
		requestFields
		Role document.Role `json:"role"`
	}
	if refusal := f.decode(data, &f, limits); refusal != nil {
		return document.Invite{}, refusal
	}
	ttl, refusal := f.ttl(document.MaxInvitationTTL)
	return document.Invite{Role: f.Role, TTL: cmp.Or(ttl, document.DefaultInvitationTTL)}, refusal
}

// ParseAcceptance reads what someone with an invitation says.
func ParseAcceptance(data []byte, limits *document.Limits) (code, name string, refusal *document.Refusal) {
	var f struct {
		requestFields
		Code string `json:"code"`
		Name text   `json:"name"`
	}
	refusal = f.decode(data, &f, limits)
	return f.Code, string(f.Name), refusal
}

// ParseRevoke reads whose access is to end.
func ParseRevoke(data []byte, limits *document.Limits) (document.Revoke, *document.Refusal) {
	var f struct {
		requestFields
		User text `json:"user"`
	}
	refusal := f.decode(data, &f, limits)
	if refusal == nil && f.User == "" {
		refusal = document.Refuse(document.Invalid, `this needs the "user", as in their token's sub`)
	}
	return document.Revoke{User: string(f.User)}, cmp.Or(refusal, checkLength("a user", f.User, maxOwnerBytes))
}
