package sheetfile

import (
	"math"
	"slices"
	"strings"

	"github.com/collabhub/collabhub/internal/sheet"
)

// plainArgs are the values of each argument of a call to excelize.
type plainArgs [][]any

// number returns 0 for an argument that was left out.
func (p plainArgs) number(i int) (number float64) {
	if i < len(p) {
		number, _ = p[i][0].(float64)
	}
	return number
}

func (p plainArgs) text(i int) string {
	text, _ := p[i][0].(string)
	return text
}

// maxSteps bounds the arguments up to which excelize counts in a loop that nothing can stop.
const maxSteps = 40_000

// isDistrusted reports whether excelize would get a call wrong, or take too long over it.
func isDistrusted(name string, p plainArgs) bool {
	switch name {
	case "VAR", "VAR.S", "VAR.P", "VARP", "STDEV.P", "STDEVP": // it subtracts squares, which cancel if the numbers are close
		var t total
		for _, value := range p[0] {
			t.add(value.(float64))
		}
		return t.high-t.low < math.Abs(t.high)/1000 && (t.high != t.low || t.high != math.Trunc(t.high))
	case "FACT", "COMBIN", "IPMT", "PPMT":
		return max(p.number(0), p.number(1), p.number(2)) > maxSteps
	case "GCD", "LCM":
		return slices.ContainsFunc(p, func(list []any) bool { n := list[0].(float64); return n != math.Trunc(n) || n > math.MaxInt32 })
	case "WORKDAY", "EDATE", "EOMONTH":
		return math.Abs(p.number(1)) > maxSteps
	case "NETWORKDAYS":
		return math.Abs(p.number(1)-p.number(0)) > maxSteps
	case "DATE":
		return p.number(0) <= 1900 || p.number(0) > 9999 || max(math.Abs(p.number(1)), math.Abs(p.number(2))) > maxSteps
	case "TIME":
		return p.number(0)*3600+p.number(1)*60+p.number(2) >= secondsPerDay
	case "CHAR":
		return p.number(0) < 1 || p.number(0) > '~'
	case "FIND": // it takes these for wildcards
		return strings.ContainsAny(p.text(0), "*?~")
	case "REPLACE": // it counts bytes
		return len(p.text(0)) != sheet.Units(p.text(0))
	case "REPT":
		return float64(sheet.Units(p.text(0)))*p.number(1) > sheet.MaxTextUnits
	case "SUBSTITUTE":
		return p.text(1) == "" || strings.Count(p.text(0), p.text(1))*sheet.Units(p.text(2)) > sheet.MaxTextUnits
	case "TEXT": // it may round a half down
		_, decimals, _ := strings.Cut(strings.Replace(p.text(1), "%", "00", 1), ".")
		if strings.HasSuffix(p.text(1), "%") && decimals == "" {
			decimals = "00"
		}
		if !strings.Contains(p.text(1), "0") {
			return p.number(0) < firstDay || p.number(0) >= endDay
		}
		_, fraction := math.Modf(significant(math.Abs(p.number(0)) * math.Pow10(len(decimals))))
		return fraction == 0.5 && decimals != ""
	}
	return false
}

// isRoundedAlready reports whether a call that rounds one way has nothing to
// round. Excelize would go a step too far where binary falls short, as with 4.35.
func isRoundedAlready(name string, p plainArgs) bool {
	var steps float64
	switch name {
	case "ROUNDUP", "ROUNDDOWN", "TRUNC":
		steps = p.number(0) * math.Pow(10, math.Trunc(p.number(1)))
	case "CEILING", "FLOOR":
		steps = p.number(0) / max(p.number(1), 0)
	}
	steps = significant(steps)
	return steps != 0 && !math.IsInf(steps, 0) && steps == math.Trunc(steps)
}
