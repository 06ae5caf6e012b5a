package broadcast

import "context"

// Overview is what a store tells an operator. Commits do no work for it.
type Overview interface {
	// Occupied returns, in order, the documents that have stored members or locks, and whose ids
	// begin with prefix and are above after. Some of those members and locks may be overdue.
	Occupied(ctx context.Context, prefix, after string) ([]string, error)
	// Report keeps what this replica says of itself, for a lease term. Nil withdraws it.
	Report(ctx context.Context, report []byte) error
	// Reports returns those of the living replicas, in no order.
	Reports(ctx context.Context) ([][]byte, error)
}
