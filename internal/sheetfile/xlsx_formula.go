package sheetfile

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/collabhub/collabhub/internal/sheet"
)

var (
	// formulaWord matches text in quotes, an error, a bracket, or a word with the mark that makes it a function or a sheet.
	formulaWord = regexp.MustCompile(`"[^"]*"|(?:'[^']*')+!?|#[A-Z/0]+[!?]?|\[|[\pL\pM\pN_.\\$]+(?::[\pL\pM\pN_.]+!|[(!])?`)
	// filePrefix marks, in a file, the functions that are newer than the format, and the variables of LET and LAMBDA.
	filePrefix = regexp.MustCompile(`^(?i:_xlfn\.|_xlws\.|_xlpm\.)+`)
	// fixedDefinition is a number, text or range that means the same wherever it is used.
	fixedDefinition = regexp.MustCompile(`^(?:[0-9.]+|"[^"]*"|(?:(?:'[^']*')+|[\pL\pM\pN_.]+)!(?:\$[A-Z]+|\$[0-9]+|:)+)$`)
	variableName    = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)
)

type definedName struct {
	Name       string `xml:"name,attr"`
	Sheet      string `xml:"localSheetId,attr"`
	Definition string `xml:",chardata"`
}

// A formulaImporter rewrites a file's formulas as they are typed.
type formulaImporter struct {
	// names has the definitions, by a name in lower case and the index of its sheet, if it has one.
	names map[[2]string]string
	// sheets has the names that they were given here, by their folded names in the file.
	sheets map[string]string
}

func newFormulaImporter(names []definedName, remarks *notes) formulaImporter {
	f := formulaImporter{names: map[[2]string]string{}, sheets: map[string]string{}}
	for _, name := range names {
		if !strings.HasPrefix(name.Name, "_xl") { // Excel's own, such as the print area
			f.names[[2]string{strings.ToLower(name.Name), name.Sheet}] = name.Definition
			remarks.add("Defined names were not kept; formulas have the cells that they stood for")
		}
	}
	return f
}

// convert also returns what, if anything, keeps the formula from working here, to follow "Formulas that".
func (f formulaImporter) convert(text string, sheetIndex int) (formula, obstacle string) {
	if text == "" {
		return "", ""
	}
	room := sheet.MaxFormulaUnits // for definitions
	formula = formulaWord.ReplaceAllStringFunc(strings.TrimPrefix(text, "="), func(word string) string {
		definition, isName := f.definition(word, sheetIndex)
		switch {
		case !isName:
			return word
		case len(definition) > room || !fixedDefinition.MatchString(definition):
			obstacle = "use a name for more than a fixed range or value"
			return word
		}
		room -= len(definition)
		return definition
	})
	formula = formulaWord.ReplaceAllStringFunc(formula, func(word string) string {
		word = filePrefix.ReplaceAllString(word, "")
		switch {
		case word == "[":
			obstacle = "refer to a table or another workbook"
		case strings.HasSuffix(word, "!") && word[0] != '#':
			renamed, known := f.sheetPrefix(word)
			if !known && obstacle == "" {
				obstacle = "refer to a span of sheets or another workbook"
			}
			return renamed
		case word == "SINGLE(" || word == "ANCHORARRAY(" || word == "GETPIVOTDATA(" || strings.Contains(word, "_xludf.") && word[0] != '"':
			obstacle = "need the program that wrote them"
		}
		return word
	})
	if sheet.Units(formula) > sheet.MaxFormulaUnits {
		obstacle = "are too long"
	}
	return formula, obstacle
}

func (f formulaImporter) definition(word string, sheetIndex int) (definition string, isName bool) {
	word = strings.ToLower(word)
	if definition, isName = f.names[[2]string{word, strconv.Itoa(sheetIndex)}]; !isName {
		definition, isName = f.names[[2]string{word, ""}]
	}
	return definition, isName
}

// sheetPrefix returns one such as 'My sheet'! for the name that the sheet has now.
func (f formulaImporter) sheetPrefix(prefix string) (renamed string, known bool) {
	given := strings.TrimSuffix(prefix, "!")
	if strings.HasPrefix(given, "'") {
		given = strings.ReplaceAll(given[1:len(given)-1], "''", "'")
	}
	name, known := f.sheets[sheet.FoldName(given)]
	if !known || name == given {
		return prefix, known
	}
	return "'" + strings.ReplaceAll(name, "'", "''") + "'!", true
}

// A sharedFormula is stored once, for all the cells that it was filled into.
type sharedFormula struct {
	tokens sheet.Formula
	origin [2]int
	grid   *sheet.Grid
}

func newSharedFormula(text string, row, column int) sharedFormula {
	return sharedFormula{sheet.FromA1(text, func(name string) string { return name }), [2]int{row, column}, newGrid()}
}

func (f sharedFormula) at(row, column int) string {
	tokens, by := slices.Clone(f.tokens), [2]int{row - f.origin[0], column - f.origin[1]}
	for i, token := range tokens {
		if token.Ref != nil {
			tokens[i] = moved(*token.Ref, by)
		}
	}
	return tokens.A1(func(name string) (string, *sheet.Grid) { return name, f.grid })
}

func moved(ref sheet.Ref, by [2]int) sheet.Token {
	to := ref.From
	if ref.To != nil {
		to, ref.To = *ref.To, &to
	}
	for axis, size := range [2]int{sheet.MaxRows, sheet.MaxColumns} {
		if ref.From[axis] == sheet.Whole {
			continue
		}
		fromBit, toBit := 1<<axis, 4<<axis
		if ref.Fixed&fromBit == 0 {
			ref.From[axis] += by[axis]
		}
		if ref.To == nil {
			to[axis] = ref.From[axis]
		} else if ref.Fixed&toBit == 0 {
			to[axis] += by[axis]
		}
		if to[axis] < ref.From[axis] { // the end that moves has passed the fixed one
			ref.From[axis], to[axis] = to[axis], ref.From[axis]
			ref.Fixed ^= fromBit | toBit
		}
		if ref.From[axis] < 0 || to[axis] >= size {
			return sheet.Token{Text: sheet.RefError}
		}
	}
	return sheet.Token{Ref: &ref}
}

// exportFormula adds the prefixes without which Excel reads a newer function as #NAME?.
func exportFormula(formula string) string {
	hasVariables := false
	formula = formulaWord.ReplaceAllStringFunc(formula, func(word string) string {
		name, isCall := strings.CutSuffix(strings.ToUpper(word), "(")
		hasVariables = hasVariables || isCall && (name == "LET" || name == "LAMBDA")
		switch {
		case isCall && (name == "FILTER" || name == "SORT"):
			return "_xlfn._xlws." + name + "("
		case isCall && newerFunctions[name]:
			return "_xlfn." + name + "("
		}
		return word
	})
	if hasVariables {
		return markVariables(formula)
	}
	return formula
}

// markVariables takes every word that is not a reference, a function or a constant for a variable.
func markVariables(formula string) string {
	tokens, grid := sheet.FromA1(formula, func(name string) string { return name }), newGrid()
	for i, token := range tokens {
		tokens[i].Text = formulaWord.ReplaceAllStringFunc(token.Text, func(word string) string {
			if variableName.MatchString(word) && !strings.EqualFold(word, "TRUE") && !strings.EqualFold(word, "FALSE") {
				return "_xlpm." + word
			}
			return word
		})
	}
	return tokens.A1(func(name string) (string, *sheet.Grid) { return name, grid })
}

var newerFunctions = setOf(`ACOT ACOTH AGGREGATE ARABIC ARRAYTOTEXT BASE BETA.DIST BETA.INV BINOM.DIST BINOM.DIST.RANGE BINOM.INV
	BITAND BITLSHIFT BITOR BITRSHIFT BITXOR BYCOL BYROW CEILING.MATH CEILING.PRECISE CHISQ.DIST CHISQ.DIST.RT CHISQ.INV CHISQ.INV.RT
	CHISQ.TEST CHOOSECOLS CHOOSEROWS COMBINA CONCAT CONFIDENCE.NORM CONFIDENCE.T COT COTH COVARIANCE.P COVARIANCE.S CSC CSCH DAYS
	DECIMAL DROP ENCODEURL ERF.PRECISE ERFC.PRECISE EXPAND EXPON.DIST F.DIST F.DIST.RT F.INV F.INV.RT F.TEST FILTERXML FLOOR.MATH
	FLOOR.PRECISE FORECAST.ETS FORECAST.ETS.CONFINT FORECAST.ETS.SEASONALITY FORECAST.ETS.STAT FORECAST.LINEAR FORMULATEXT GAMMA
	GAMMA.DIST GAMMA.INV GAMMALN.PRECISE GAUSS GROUPBY HSTACK HYPGEOM.DIST IFNA IFS IMAGE IMCOSH IMCOT IMCSC IMCSCH IMSEC IMSECH
	IMSINH IMTAN ISFORMULA ISOMITTED ISOWEEKNUM LAMBDA LET LOGNORM.DIST LOGNORM.INV MAKEARRAY MAP MAXIFS MINIFS MODE.MULT MODE.SNGL
	MUNIT NEGBINOM.DIST NORM.DIST NORM.INV NORM.S.DIST NORM.S.INV NUMBERVALUE PDURATION PERCENTILE.EXC PERCENTILE.INC PERCENTOF
	PERCENTRANK.EXC PERCENTRANK.INC PERMUTATIONA PHI PIVOTBY POISSON.DIST QUARTILE.EXC QUARTILE.INC RANDARRAY RANK.AVG RANK.EQ REDUCE
	REGEXEXTRACT REGEXREPLACE REGEXTEST RRI SCAN SEC SECH SEQUENCE SHEET SHEETS SKEW.P SORTBY STDEV.P STDEV.S SWITCH T.DIST T.DIST.2T
	T.DIST.RT T.INV T.INV.2T T.TEST TAKE TEXTAFTER TEXTBEFORE TEXTJOIN TEXTSPLIT TOCOL TOROW TRIMRANGE UNICHAR UNICODE UNIQUE
	VALUETOTEXT VAR.P VAR.S VSTACK WEBSERVICE WEIBULL.DIST WRAPCOLS WRAPROWS XLOOKUP XMATCH XOR Z.TEST`)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
