package check

import (
	"math"
	"math/bits"
)

// A bitset holds numbers from 0, and grows as needed.
type bitset []uint64

// add reports whether n is new.
func (s *bitset) add(n int64) bool {
	word, bit := int(n/64), uint64(1)<<(n%64)
	for len(*s) <= word {
		*s = append(*s, 0)
	}
	isNew := (*s)[word]&bit == 0
	(*s)[word] |= bit
	return isNew
}

func (s *bitset) firstMissing() int64 {
	for i, word := range *s {
		if word != math.MaxUint64 {
			return int64(i*64 + bits.TrailingZeros64(^word))
		}
	}
	return int64(len(*s) * 64)
}
