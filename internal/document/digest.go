package document

import (
	"crypto/sha256"
	"encoding/base64"
)

// Digest returns what is stored in place of a secret, a key or a body that only has to be recognised again.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return base64.RawURLEncoding.EncodeToString(sum[:16])
}
