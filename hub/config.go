package hub

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"reflect"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/collabhub/collabhub/broadcast"
	"github.com/collabhub/collabhub/internal/auth"
	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/quota"
	"github.com/collabhub/collabhub/lock"
)

type (
	// Auth says which tokens a hub accepts: those signed with Secret, or by a key
	// at the URL JWKS, and naming Issuer and Audience if these are set. With a
	// Secret, its Sign method makes tokens.
	Auth = auth.Config
	// An Identity is what a token says: User, Name, the roles in Docs, and when it Expires.
	Identity = auth.Identity
	// A Role says what a user may do in a document.
	Role = document.Role
	// Limits bound what one sender, one document or all of them may cost.
	Limits = document.Limits
)

// Each role includes those before it.
const (
	Reader = document.Reader // sees and is seen
	Editor = document.Editor // locks and writes
	Owner  = document.Owner  // creates, invites and deletes
	Admin  = document.Admin  // breaks other people's locks
)

// DefaultLockTTL is how long an inactive holder keeps a lock that names no TTL.
const DefaultLockTTL = 2 * time.Minute

// DefaultHistory is how long history is kept, unless a Config says otherwise. NoHistory keeps none.
const (
	DefaultHistory               = 30 * 24 * time.Hour
	NoHistory      time.Duration = -1
)

// DefaultLimits returns the limits that apply where a Config has zero. Some are
// shares of the memory that the process may use, which GOMEMLIMIT can lower.
func DefaultLimits() Limits { return document.DefaultLimits().ForMemory(quota.Memory()) }

// Config describes a hub. Store and Auth are required.
type Config struct {
	// Store comes from embedded.Open or redisstore.Open, and serves this hub alone.
	Store broadcast.Store
	Auth  Auth
	// Origins lists the other sites whose pages may use the hub, such as
	// "https://app.example.com" or "*.example.com". The hub's own host always may.
	Origins []string
	// NoApp leaves out the application and the example page, for those who bring their own front end.
	NoApp   bool
	LockTTL time.Duration
	// History and Webhook must be the same on every replica.
	History time.Duration
	Webhook Webhook
	Limits  Limits
	// Version is shown to operators, in the list of replicas.
	Version string
	// Logger never gets tokens or content.
	Logger *zap.Logger
}

func (c Config) withDefaults() (Config, error) {
	c.Logger = cmp.Or(c.Logger, zap.NewNop())
	c.LockTTL = cmp.Or(c.LockTTL, DefaultLockTTL)
	c.History = max(0, cmp.Or(c.History, DefaultHistory))
	if err := c.Webhook.Check(); err != nil {
		return c, err
	}
	if c.Store == nil {
		return c, errors.New("a hub needs a store")
	}
	if c.LockTTL < lock.MinTTL || c.LockTTL > lock.MaxTTL {
		return c, fmt.Errorf("the lock TTL must be from %s to %s", lock.MinTTL, lock.MaxTTL)
	}

	var origins []string
	for _, origin := range c.Origins {
		if _, err := path.Match(origin, ""); err != nil {
			return c, fmt.Errorf("origin %q: %w", origin, err)
		}
		origins = append(origins, strings.TrimSuffix(strings.TrimSpace(origin), "/"))
	}
	c.Origins = origins

	defaults := reflect.ValueOf(DefaultLimits())
	for field, limit := range reflect.ValueOf(&c.Limits).Elem().Fields() {
		if limit.Int() < 0 {
			return c, fmt.Errorf("the limit %s cannot be negative", field.Name)
		}
		limit.SetInt(cmp.Or(limit.Int(), defaults.FieldByIndex(field.Index).Int()))
	}
	return c, nil
}
