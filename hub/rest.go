package hub

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"go.uber.org/zap"

	"github.com/collabhub/collabhub/internal/auth"
	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/quota"
)

// A restCall is one request. Doc and author are set if its path names a document, and item if it names something in that.
type restCall struct {
	http.ResponseWriter
	*http.Request
	identity  auth.Identity
	doc, item string
	author    document.Author
	transit   *quota.Pool
	claim     *quota.Claim
}

// An endpoint writes its answer, or returns a refusal having written nothing.
type endpoint func(*Hub, *restCall) *document.Refusal

var endpoints = map[string]map[string]endpoint{
	"/v1/docs":               {"GET": (*Hub).list},
	"/v1/docs/{doc}":         {"GET": (*Hub).read, "PUT": (*Hub).create, "PATCH": (*Hub).retitle, "DELETE": (*Hub).delete},
	"/v1/docs/{doc}/changes": {"GET": (*Hub).changes},
	"/v1/docs/{doc}/members": {"GET": (*Hub).members},
	"/v1/docs/{doc}/locks":   {"GET": (*Hub).locks},
	"/v1/docs/{doc}/write":   {"POST": (*Hub).write},
	"/v1/docs/{doc}/lock":    {"POST": (*Hub).lock},
	"/v1/docs/{doc}/unlock":  {"POST": (*Hub).unlock},
	"/v1/docs/{doc}/revoke":  {"POST": (*Hub).revoke},
	"/v1/docs/{doc}/import":  {"POST": (*Hub).importFile},
	"/v1/docs/{doc}/export":  {"GET": (*Hub).export},

	descriptionPath: {"GET": (*Hub).describe},

	"/v1/admin/docs":     {"GET": (*Hub).listLive},
	"/v1/admin/replicas": {"GET": (*Hub).replicas},

	"/v1/docs/{doc}/history": {"GET": (*Hub).readHistory},
	"/v1/docs/{doc}/restore": {"POST": (*Hub).restorePart},
	"/v1/admin/webhooks":     {"GET": (*Hub).listFailingWebhooks},

	"/v1/backup":  {"GET": (*Hub).backup},
	"/v1/restore": {"POST": (*Hub).restore},

	"/v1/me":                            {"GET": (*Hub).me},
	"/v1/docs/{doc}/invitations":        {"GET": (*Hub).invitations, "POST": (*Hub).invite},
	"/v1/docs/{doc}/invitations/{item}": {"DELETE": (*Hub).uninvite},
	invitedPrefix + "preview":           {"POST": (*Hub).preview},
	invitedPrefix + "accept":            {"POST": (*Hub).accept},
}

const socketPath = "/v1/docs/{doc}/ws"

// invitedPrefix begins the calls that take an invitation's code in place of a token.
const invitedPrefix = "/v1/invitations/"

// route returns the pattern of the call's path, and fills in what that names.
// ServeMux cannot, because it takes the id "/" for the end of a path.
func (c *restCall) route() (pattern string) {
	segments := strings.Split(c.URL.EscapedPath(), "/")
	take := func(i int, wildcard string) (value string) {
		if i < len(segments) && segments[2] == "docs" && segments[i] != "" {
			value, _ = url.PathUnescape(segments[i]) // EscapedPath is always valid
			segments[i] = wildcard
		}
		return value
	}
	c.doc, c.item = take(3, "{doc}"), take(5, "{item}")
	return strings.Join(segments, "/")
}

func (h *Hub) serveAPI(w http.ResponseWriter, r *http.Request) {
	c := &restCall{ResponseWriter: w, Request: r, transit: h.transit}
	defer func() { c.claim.Release() }()
	pattern := c.route()
	methods := endpoints[pattern]
	switch serve := methods[r.Method]; {
	case pattern == socketPath && !h.origins.allow(r):
		h.refuseOrigin(w, r)
	case pattern == socketPath:
		if refusal := h.sessions.Serve(w, r, c.doc); refusal != nil {
			h.metrics.Dismissals.Count(refusal)
			writeProblem(w, statuses[refusal.Code], refusal)
		}
	case methods == nil:
		writeProblem(w, http.StatusNotFound, document.Refuse(document.Invalid, "there is no such call; a document's id must be percent-encoded"))
	case serve == nil:
		allowed := strings.Join(slices.Sorted(maps.Keys(methods)), ", ")
		w.Header().Set("Allow", allowed)
		writeProblem(w, http.StatusMethodNotAllowed, document.Refuse(document.Invalid, "this path takes %s", allowed))
	default:
		var refusal *document.Refusal
		if !strings.HasPrefix(pattern, invitedPrefix) && pattern != descriptionPath {
			refusal = h.authorize(c)
		}
		if refusal == nil {
			refusal = h.checkRate(c)
		}
		if refusal == nil {
			refusal = serve(h, c)
		}
		h.metrics.RESTRequests.Count(refusal)
		if refusal != nil {
			writeProblem(w, statuses[refusal.Code], refusal)
		}
	}
}

func (h *Hub) authorize(c *restCall) (refusal *document.Refusal) {
	scheme, token, _ := strings.Cut(c.Request.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return document.Refuse(document.Unauthorized, "send a token as `Authorization: Bearer TOKEN`")
	}
	c.identity, refusal = h.verifier.Verify(c.Context(), strings.TrimSpace(token))
	if refusal == nil && c.doc != "" {
		c.author, refusal = c.identity.AuthorIn(c.doc)
	}
	return refusal
}

// unavailable logs a failure of the store, whose details are not for the caller.
func (h *Hub) unavailable(what string, err error) *document.Refusal {
	h.log.Error(what, zap.Error(err))
	return document.Refuse(document.Unavailable, "the hub cannot use its store just now")
}
