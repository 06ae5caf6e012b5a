package collabhub

import "bytes"

// A scanner walks JSON without allocating or decoding it. Once it has failed,
// it is at the end of its text, so callers need only check when they are done.
type scanner struct {
	text   []byte
	at     int
	failed bool
}

func (s *scanner) fail() { s.failed, s.at = true, len(s.text) }

// finished reports whether the whole text has been scanned, without failure.
func (s *scanner) finished() bool { return s.peek() == 0 && !s.failed }

// peek skips white space and returns the next byte, or 0 at the end.
func (s *scanner) peek() byte {
	for ; s.at < len(s.text); s.at++ {
		if b := s.text[s.at]; b > ' ' {
			return b
		}
	}
	return 0
}

func (s *scanner) accept(b byte) bool {
	if s.peek() != b {
		return false
	}
	s.at++
	return true
}

func (s *scanner) expect(b byte) {
	if !s.accept(b) {
		s.fail()
	}
}

// open enters an array or object, and reports whether it has an element.
func (s *scanner) open(opening, closing byte) bool {
	s.expect(opening)
	return !s.failed && !s.accept(closing)
}

// next reports whether another element follows, and otherwise leaves the array or object.
func (s *scanner) next(closing byte) bool {
	if s.accept(',') {
		return true
	}
	s.expect(closing)
	return false
}

// name returns the name of an object's member, and moves to its value.
func (s *scanner) name() []byte {
	name := s.quoted()
	s.expect(':')
	return name
}

// quoted returns a string without its quotes, still escaped.
func (s *scanner) quoted() []byte {
	s.expect('"')
	start := s.at
	for {
		length := bytes.IndexByte(s.text[s.at:], '"')
		if length < 0 {
			s.fail()
			return nil
		}
		s.at += length + 1
		if content := s.text[start : s.at-1]; !endsInEscape(content) {
			return content
		}
	}
}

func endsInEscape(text []byte) bool {
	escape := false
	for i := len(text) - 1; i >= 0 && text[i] == '\\'; i-- {
		escape = !escape
	}
	return escape
}

// natural returns an integer that has no sign.
func (s *scanner) natural() (n int64) {
	if !isDigit(s.peek()) {
		s.fail()
	}
	for ; s.at < len(s.text) && isDigit(s.text[s.at]); s.at++ {
		n = n*10 + int64(s.text[s.at]-'0')
	}
	return n
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// skip passes over any value.
func (s *scanner) skip() {
	switch s.peek() {
	case '"':
		s.quoted()
	case '[':
		for more := s.open('[', ']'); more; more = s.next(']') {
			s.skip()
		}
	case '{':
		for more := s.open('{', '}'); more; more = s.next('}') {
			s.name()
			s.skip()
		}
	default:
		start := s.at
		for s.at < len(s.text) && !endsValue(s.text[s.at]) {
			s.at++
		}
		if s.at == start {
			s.fail()
		}
	}
}

func endsValue(b byte) bool { return b == ',' || b == '}' || b == ']' }
