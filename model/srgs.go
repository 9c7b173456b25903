package model

import (
	"cmp"

	"calque/grammar/srgs"
	"calque/internal/files"
)

// loadSRGS returns the model of a grammar that was exported or written by hand.
func loadSRGS(path string) (*Model, error) {
	parser, err := srgs.Open(path)
	if err != nil {
		return nil, err
	}
	return &Model{Lang: parser.Lang(), parser: parser}, nil
}

func (m *Model) saveSRGS(path string, asXML bool) error {
	if m.Grammar == nil {
		return files.Place{Path: path}.Errorf("train with --engine grammar", "only an induced grammar can be written as SRGS")
	}
	d, err := srgs.Export(m.Grammar, cmp.Or(m.Lang, "en"))
	if err != nil {
		return err
	}
	d.Path, d.IsXML = path, asXML
	content, err := d.Bytes()
	if err != nil {
		return err
	}
	if len(content) > srgs.MaxBytes {
		return files.Place{Path: path}.Errorf("save a model file instead", "the grammar is larger than the limit of %d MB", srgs.MaxBytes>>20)
	}
	return files.WriteBytes(path, content)
}
