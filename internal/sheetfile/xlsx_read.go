package sheetfile

import (
	"context"
	"errors"
	"io"

	"github.com/collabhub/collabhub/internal/sheet"
)

const zipSignature, compoundSignature = "PK\x03\x04", "\xD0\xCF\x11\xE0"

// ReadXLSX returns a file's workbook, and notes on what it could not keep.
func ReadXLSX(context.Context, []byte, Limits) (*sheet.Workbook, []string, error) {
	return nil, nil, errors.ErrUnsupported
}

// WriteXLSX writes a workbook, with the results that Calculate gave its formulas.
func WriteXLSX(io.Writer, *sheet.Workbook) error { return errors.ErrUnsupported }

// Calculate sets the Value of each formula that it can calculate.
func Calculate(context.Context, *sheet.Workbook) ([]string, error) { return nil, nil }
