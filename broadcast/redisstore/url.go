package redisstore

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"
)

// An address is a Redis URL, made ready for go-redis.
type address struct {
	url      *url.URL
	topology string // "", "sentinel" or "cluster"
	// These name PEM files.
	authority, certificate, key string
}

func parseAddress(rawURL string) (address, error) {
	u, err := url.Parse(rawURL)
	if err != nil { // which quotes the password
		return address{}, errors.New("it is malformed; it looks like redis://user:password@host:6379/0, with special characters percent-encoded")
	}
	a, query := address{url: u}, u.Query()
	u.Scheme, a.topology, _ = strings.Cut(u.Scheme, "+")
	for name, file := range map[string]*string{"tls_ca": &a.authority, "tls_cert": &a.certificate, "tls_key": &a.key} {
		if *file = query.Get(name); *file != "" && u.Scheme != "rediss" {
			return address{}, fmt.Errorf("%s needs a scheme that begins with rediss", name)
		}
		query.Del(name)
	}
	u.RawQuery = query.Encode()
	return a, nil
}

// connect returns a client, and the number of the database that it uses.
func (a address) connect() (client redis.UniversalClient, db int, err error) {
	// All three clients get the same settings. Rooms retry by themselves, knowing what is safe to send
	// twice, and RESP3 would add a check for pushed messages, and so a system call, to every command.
	const noRetries, resp2 = -1, 2
	noNotices := &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	switch a.topology {
	case "":
		o, err := redis.ParseURL(a.url.String())
		if err != nil {
			return nil, 0, err
		}
		o.MaxRetries, o.DialerRetries, o.ContextTimeoutEnabled, o.Protocol, o.MaintNotificationsConfig = noRetries, 1, true, resp2, noNotices
		return withTLS(a, o.TLSConfig, o.DB, func() redis.UniversalClient { return redis.NewClient(o) })
	case "sentinel":
		o, err := redis.ParseFailoverURL(a.url.String())
		if err != nil {
			return nil, 0, err
		}
		if o.MasterName == "" {
			return nil, 0, errors.New("it needs ?master_name=, the name that the sentinels know the primary by")
		}
		o.MaxRetries, o.DialerRetries, o.ContextTimeoutEnabled, o.Protocol = noRetries, 1, true, resp2
		o.ReplicaOnly, o.RouteByLatency, o.RouteRandomly = false, false, false
		return withTLS(a, o.TLSConfig, o.DB, func() redis.UniversalClient { return redis.NewFailoverClient(o) })
	case "cluster":
		o, err := redis.ParseClusterURL(a.url.String())
		if err != nil {
			return nil, 0, err
		}
		if db := strings.Trim(a.url.Path, "/"); db != "" && db != "0" {
			return nil, 0, errors.New("a cluster has only database 0")
		}
		o.MaxRetries, o.DialerRetries, o.ContextTimeoutEnabled, o.Protocol, o.MaintNotificationsConfig = noRetries, 1, true, resp2, noNotices
		o.ReadOnly, o.RouteByLatency, o.RouteRandomly = false, false, false
		return withTLS(a, o.TLSConfig, 0, func() redis.UniversalClient { return redis.NewClusterClient(o) })
	}
	return nil, 0, errors.New("its scheme is redis, redis+sentinel or redis+cluster, or the same with rediss for TLS")
}

func withTLS(a address, config *tls.Config, db int, open func() redis.UniversalClient) (redis.UniversalClient, int, error) {
	if a.authority != "" {
		pem, err := os.ReadFile(a.authority)
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, 0, fmt.Errorf("tls_ca: %w", cmp.Or(err, errors.New("the file has no PEM certificate")))
		}
	}
	if a.certificate != "" || a.key != "" {
		pair, err := tls.LoadX509KeyPair(a.certificate, cmp.Or(a.key, a.certificate))
		if err != nil {
			return nil, 0, fmt.Errorf("tls_cert and tls_key: %w", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return open(), db, nil
}
