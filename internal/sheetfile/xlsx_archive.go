package sheetfile

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"path"
	"strings"
)

const (
	zipSignature = "PK\x03\x04"
	// compoundSignature begins an .xls file, and an encrypted workbook of any age.
	compoundSignature = "\xD0\xCF\x11\xE0"
	// maxWholePart bounds the parts that are decoded at once, which takes many times their size.
	maxWholePart = 16 << 20
	// maxXMLToken is far more than the longest text of a cell needs.
	maxXMLToken = 1 << 20
)

var errNotXLSX = errors.New("this is not an XLSX file, or it is incomplete; save it from your spreadsheet as .xlsx")

// An archive is the parts of an XLSX file.
type archive struct {
	parts  map[string]*zip.File // by name in lower case
	limits Limits
	opened int64 // bytes, for one part may be named many times
}

// openArchive checks the sizes that the parts declare, to which archive/zip then holds them.
func openArchive(data []byte, limits Limits) (*archive, error) {
	if bytes.HasPrefix(data, []byte(compoundSignature)) {
		return nil, errors.New("this is an old .xls file or an encrypted workbook; save it as .xlsx without a password")
	}
	reader, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, errNotXLSX
	}
	a, size := &archive{parts: map[string]*zip.File{}, limits: limits}, int64(0)
	for _, file := range reader.File {
		size += int64(min(file.UncompressedSize64, math.MaxInt64/2))
		if err := limits.checkSize(size); err != nil {
			return nil, err
		}
		a.parts[strings.ToLower(strings.ReplaceAll(file.Name, `\`, "/"))] = file
	}
	return a, nil
}

func damaged(part string, cause error) error {
	return fmt.Errorf("the file is damaged in %.80q (%.120s); open it in your spreadsheet and save it again", part, cause.Error())
}

func (a *archive) open(name string) (io.ReadCloser, error) {
	file := a.parts[name]
	if file == nil {
		return nil, damaged(name, errors.New("it is missing"))
	}
	a.opened += int64(file.UncompressedSize64)
	if err := a.limits.checkSize(a.opened); err != nil {
		return nil, err
	}
	part, err := file.Open()
	if err != nil {
		return nil, damaged(name, err)
	}
	return part, nil
}

func (a *archive) read(name string) ([]byte, error) {
	part, err := a.open(name)
	if err != nil {
		return nil, err
	}
	defer part.Close()
	if a.parts[name].UncompressedSize64 > maxWholePart {
		return nil, tooLarge("%.80q has more than %d bytes; delete the styles and names that the workbook does not use", name, maxWholePart)
	}
	data, err := io.ReadAll(part)
	if err != nil {
		return nil, damaged(name, err)
	}
	return data, nil
}

func (a *archive) decode(name string, into any) error {
	data, err := a.read(name)
	if err != nil {
		return err
	}
	if err := xml.Unmarshal(data, into); err != nil {
		return damaged(name, err)
	}
	return nil
}

// A link leads from one part to another.
type link struct {
	ID   string `xml:"Id,attr"`
	Kind string `xml:"Type,attr"`
	Part string `xml:"Target,attr"`
}

// links returns those of a part, or of the archive for "", with short kinds such as "styles" and full names.
func (a *archive) links(name string) ([]link, error) {
	folder, file := path.Split(name)
	var list struct {
		Links []link `xml:"Relationship"`
	}
	err := a.decode(folder+"_rels/"+file+".rels", &list)
	for i, l := range list.Links {
		if !path.IsAbs(l.Part) {
			l.Part = path.Join("/", folder, l.Part)
		}
		list.Links[i] = link{l.ID, path.Base(l.Kind), strings.ToLower(l.Part[1:])}
	}
	return list.Links, err
}

func partOfKind(links []link, kind string) string {
	for _, l := range links {
		if l.Kind == kind {
			return l.Part
		}
	}
	return ""
}

// eachElement streams a part. Visit may read on within the element that it is given.
func (a *archive) eachElement(ctx context.Context, name string, visit func(*xmlStream, element) error) error {
	part, err := a.open(name)
	if err != nil {
		return err
	}
	defer part.Close()
	stream := &xmlStream{ctx: ctx, part: name, source: io.LimitedReader{R: part}}
	stream.decoder = xml.NewDecoder(bufio.NewReader(&stream.source))
	for {
		token, err := stream.next()
		if start, ok := token.(xml.StartElement); ok {
			err = visit(stream, element(start))
		}
		if _, ended := token.(xml.EndElement); err != nil || ended && stream.depth == 0 {
			return err
		}
	}
}

type xmlStream struct {
	ctx     context.Context
	part    string
	source  io.LimitedReader
	decoder *xml.Decoder
	depth   int
}

func (s *xmlStream) next() (xml.Token, error) {
	if err := s.ctx.Err(); err != nil {
		return nil, err
	}
	s.source.N = maxXMLToken
	token, err := s.decoder.RawToken()
	if err != nil {
		return nil, damaged(s.part, err)
	}
	switch token.(type) {
	case xml.StartElement:
		s.depth++
	case xml.EndElement:
		s.depth--
	}
	return token, nil
}

// within reads to the end of the element that has just begun, and visits those inside it.
func (s *xmlStream) within(visit func(element) error) error {
	for depth := s.depth; s.depth >= depth; {
		token, err := s.next()
		if start, ok := token.(xml.StartElement); ok {
			err = visit(element(start))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// text reads to the end of the element that has just begun.
func (s *xmlStream) text() (string, error) {
	var text strings.Builder
	for depth := s.depth; s.depth >= depth; {
		token, err := s.next()
		if err != nil {
			return "", err
		}
		if data, ok := token.(xml.CharData); ok {
			text.Write(data)
		}
	}
	return text.String(), nil
}

type element xml.StartElement

func (e element) attr(name string) string {
	for _, attr := range e.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}

func (e element) flag(name string) bool { return isTrue(e.attr(name)) }

func isTrue(text string) bool { return text == "1" || text == "true" }
