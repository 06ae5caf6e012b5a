package document

// A Limit names one of the Limits to an operator, as its flag does.
type Limit string

// The limits that a refusal can name.
const (
	MessageLimit            Limit = "message-bytes"
	OpsLimit                Limit = "ops"
	LockKeysLimit           Limit = "lock-keys"
	RateLimit               Limit = "rate"
	ConnectionsLimit        Limit = "connections"
	PartsLimit              Limit = "parts"
	DocumentLimit           Limit = "document-bytes"
	RESTRateLimit           Limit = "rest-rate"
	UserConnectionsLimit    Limit = "user-connections"
	ReplicaConnectionsLimit Limit = "replica-connections"
	OpenLimit               Limit = "open-bytes"
	TransitLimit            Limit = "transit-bytes"
)

// NamedLimits lists them all.
var NamedLimits = []Limit{
	MessageLimit, OpsLimit, LockKeysLimit, RateLimit, ConnectionsLimit, PartsLimit, DocumentLimit,
	RESTRateLimit, UserConnectionsLimit, ReplicaConnectionsLimit, OpenLimit, TransitLimit,
}

// Past records the limit that a new refusal is for.
func (r *Refusal) Past(limit Limit) *Refusal {
	r.Limit = limit
	return r
}
