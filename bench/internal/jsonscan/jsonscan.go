// Package jsonscan walks JSON without allocating or decoding it.
package jsonscan

import "bytes"

// A Scanner that has failed is at the end of its text, so callers need only check when they are done.
type Scanner struct {
	Text   []byte
	At     int
	Failed bool
}

func (s *Scanner) fail() { s.Failed, s.At = true, len(s.Text) }

// Finished reports whether the whole text has been scanned, without failure.
func (s *Scanner) Finished() bool { return s.Peek() == 0 && !s.Failed }

// Peek skips white space and returns the next byte, or 0 at the end.
func (s *Scanner) Peek() byte {
	for ; s.At < len(s.Text); s.At++ {
		if b := s.Text[s.At]; b > ' ' {
			return b
		}
	}
	return 0
}

func (s *Scanner) accept(b byte) bool {
	if s.Peek() != b {
		return false
	}
	s.At++
	return true
}

func (s *Scanner) expect(b byte) {
	if !s.accept(b) {
		s.fail()
	}
}

// Open enters an array or object, and reports whether it has an element.
func (s *Scanner) Open(opening, closing byte) bool {
	s.expect(opening)
	return !s.Failed && !s.accept(closing)
}

// Next reports whether another element follows, and otherwise leaves the array or object.
func (s *Scanner) Next(closing byte) bool {
	if s.accept(',') {
		return true
	}
	s.expect(closing)
	return false
}

// Name returns the name of an object's member, and moves to its value.
func (s *Scanner) Name() []byte {
	name := s.Quoted()
	s.expect(':')
	return name
}

// Quoted returns a string without its quotes, still escaped.
func (s *Scanner) Quoted() []byte {
	s.expect('"')
	start := s.At
	for {
		length := bytes.IndexByte(s.Text[s.At:], '"')
		if length < 0 {
			s.fail()
			return nil
		}
		s.At += length + 1
		if content := s.Text[start : s.At-1]; !endsInEscape(content) {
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

// Natural returns an integer that has no sign.
func (s *Scanner) Natural() (n int64) {
	if !isDigit(s.Peek()) {
		s.fail()
	}
	for ; s.At < len(s.Text) && isDigit(s.Text[s.At]); s.At++ {
		n = n*10 + int64(s.Text[s.At]-'0')
	}
	return n
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// Skip passes over any value.
func (s *Scanner) Skip() {
	switch s.Peek() {
	case '"':
		s.Quoted()
	case '[':
		for more := s.Open('[', ']'); more; more = s.Next(']') {
			s.Skip()
		}
	case '{':
		for more := s.Open('{', '}'); more; more = s.Next('}') {
			s.Name()
			s.Skip()
		}
	default:
		start := s.At
		for s.At < len(s.Text) && !endsValue(s.Text[s.At]) {
			s.At++
		}
		if s.At == start {
			s.fail()
		}
	}
}

func endsValue(b byte) bool { return b == ',' || b == '}' || b == ']' }
