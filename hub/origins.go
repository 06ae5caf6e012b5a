package hub

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/rs/cors"
	"go.uber.org/zap"

	"github.com/collabhub/collabhub/internal/document"
)

// preflightLasts is the longest that Chromium keeps the answer to a preflight.
const preflightLasts = 2 * time.Hour

// origins are the patterns of other sites whose pages may use the hub, over WebSocket and REST alike.
type origins []string

// allow reports whether a request is from a program, a page of the hub's own host, or a listed site.
func (o origins) allow(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	site, err := url.Parse(strings.ToLower(origin))
	if err != nil {
		return false
	}
	return origin == "" || strings.EqualFold(site.Host, r.Host) || slices.ContainsFunc(o, func(pattern string) bool {
		name := site.Host
		if strings.Contains(pattern, "://") {
			name = site.Scheme + "://" + name
		}
		matched, _ := path.Match(strings.ToLower(pattern), name) // New has checked the patterns
		return matched
	})
}

// refuseOrigin also logs, because a browser shows nobody the answer to a handshake.
func (h *Hub) refuseOrigin(w http.ResponseWriter, r *http.Request) {
	const message = "pages of this origin may not connect; see --origin"
	h.originWarnings.Do(func() {
		h.log.Warn(message, zap.String("origin", fmt.Sprintf("%.256s", r.Header.Get("Origin"))), zap.String("host", fmt.Sprintf("%.256s", r.Host)))
	})
	writeProblem(w, http.StatusForbidden, document.Refuse(document.Forbidden, message))
}

// withCORS lets their pages call the API. It allows no cookies, since a call carries its token.
func (o origins) withCORS(api http.Handler) http.Handler {
	if len(o) == 0 {
		return api
	}
	methods := map[string]endpoint{}
	for _, ofPath := range endpoints {
		maps.Copy(methods, ofPath)
	}
	return cors.New(cors.Options{
		AllowOriginVaryRequestFunc: func(r *http.Request, _ string) (bool, []string) { return o.allow(r), nil },
		AllowedMethods:             slices.Collect(maps.Keys(methods)),
		// Tracing libraries add headers of their own, and none gives a page any power here.
		AllowedHeaders: []string{"*"},
		ExposedHeaders: []string{"Retry-After", "Content-Disposition", "Collabhub-Notes", "WWW-Authenticate", "Allow"},
		MaxAge:         int(preflightLasts.Seconds()),
	}).Handler(api)
}
