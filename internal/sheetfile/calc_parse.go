package sheetfile

import (
	"regexp"
	"slices"
	"strings"

	"github.com/collabhub/collabhub/internal/sheet"
)

// An expression is a constant (a float64, string, bool or errorCode), a
// *sheet.Ref, a call, an operation, or nil for an argument that was left out.
type expression any

type call struct {
	name string // in upper case
	args []expression
}

type operation struct {
	operator    string
	left, right expression
}

// A symbol is an operator, a bracket, a comma, or a function's name with its bracket.
type symbol string

// maxNesting is well beyond Excel's 64 levels.
const maxNesting = 128

var (
	lexeme = regexp.MustCompile(`^\s*("(?:[^"]|"")*"|#[A-Z/0]+[!?]?|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|[\pL_][\pL\pN_.]*\(?|<>|<=|>=|(?s:.))`)
	// precedence rises with how tightly an operator binds. All of them associate to the left.
	precedence = map[symbol]int{"=": 1, "<>": 1, "<": 1, "<=": 1, ">": 1, ">=": 1, "&": 2, "+": 3, "-": 3, "*": 4, "/": 4, "^": 5}
)

// parse fails on what is not calculated here, such as names and {1,2}. A reference's Sheet is its folded name.
func parse(formula string) (tree expression, ok bool) {
	p := parser{}
	for _, token := range sheet.FromA1(formula, sheet.FoldName) {
		if token.Ref != nil {
			p.tokens = append(p.tokens, token.Ref)
		}
		for text := strings.TrimSpace(token.Text); text != ""; {
			match := lexeme.FindStringSubmatch(text)
			p.tokens, text = append(p.tokens, readLexeme(match[1])), text[len(match[0]):]
		}
	}
	tree = p.expression(1)
	return tree, !p.failed && len(p.tokens) == 0
}

func readLexeme(text string) expression {
	if len(text) > 1 && text[0] == '"' {
		return strings.ReplaceAll(text[1:len(text)-1], `""`, `"`)
	}
	if number, ok := parseFinite(text); ok {
		return number
	}
	switch text = strings.ToUpper(text); {
	case text == "TRUE" || text == "FALSE":
		return text == "TRUE"
	case slices.Contains(errorCodes, errorCode(text)):
		return errorCode(text)
	}
	return symbol(text)
}

type parser struct {
	tokens []expression
	depth  int
	failed bool
}

// next returns "" if no symbol comes next.
func (p *parser) next() (next symbol) {
	if len(p.tokens) > 0 && !p.failed {
		next, _ = p.tokens[0].(symbol)
	}
	return next
}

func (p *parser) take(s symbol) bool {
	if p.next() != s {
		return false
	}
	p.tokens = p.tokens[1:]
	return true
}

func (p *parser) expect(s symbol) {
	if !p.take(s) {
		p.failed = true
	}
}

func (p *parser) expression(lowest int) expression {
	left := p.operand()
	for p.take("%") {
		left = operation{"/", left, 100.0}
	}
	for operator := p.next(); precedence[operator] >= lowest; operator = p.next() {
		p.take(operator)
		left = operation{string(operator), left, p.expression(precedence[operator] + 1)}
	}
	return left
}

func (p *parser) operand() expression {
	p.depth++
	defer func() { p.depth-- }()
	if p.failed = p.failed || len(p.tokens) == 0 || p.depth > maxNesting; p.failed {
		return nil
	}
	token, s := p.tokens[0], p.next()
	p.tokens = p.tokens[1:]
	switch {
	case s == "":
		return token
	case s == "+":
		return p.operand()
	case s == "-": // in a spreadsheet it binds more tightly than ^
		return operation{"-", 0.0, p.operand()}
	case s == "(":
		defer p.expect(")")
		return p.expression(1)
	case strings.HasSuffix(string(s), "("):
		return call{strings.TrimSuffix(string(s), "("), p.arguments()}
	}
	p.failed = true
	return nil
}

func (p *parser) arguments() (args []expression) {
	if p.take(")") {
		return nil
	}
	for more := true; more; more = p.take(",") {
		if next := p.next(); next == "," || next == ")" {
			args = append(args, nil)
		} else {
			args = append(args, p.expression(1))
		}
	}
	p.expect(")")
	return args
}
