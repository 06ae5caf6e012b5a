// Package backup writes and reads the backup file, which is the same for every store.
//
// It is lines of JSON under gzip, as docs/backup.md describes. Gzip's own checksum
// comes only at the end, too late for a restore that stores as it reads, so one follows each document.
package backup

import "github.com/collabhub/collabhub/internal/document"

const (
	// Version is that of the format. A newer one is refused.
	Version = 1
	// MediaType is the Content-Type of a backup.
	MediaType = "application/gzip"

	formatName = "collabhub-backup"
)

type header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	At      int64  `json:"at"`
}

// A Document is the line that comes before a document's parts.
type Document struct {
	ID string `json:"doc"`
	// Saved is nil if the document could not be read, and Damage then says why.
	Saved  *document.Saved `json:"state,omitzero"`
	Damage string          `json:"damage,omitzero"`
}

// A checksum ends a document, and covers all the text before its own line.
type checksum struct {
	CRC32 uint32 `json:"crc32"`
}

// A trailer ends the backup.
type trailer struct {
	Documents *int `json:"documents"`
}
