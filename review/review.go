package review

import (
	"errors"
	"io"

	"calque/nlu"
)

// Review is one language of a port, or a mined glossary. It is safe for concurrent use, and sees
// what other processes decide and port. It holds nothing open, so there is nothing to close.
type Review struct{}

// Languages returns the languages for which an output has a record.
func Languages(output string) ([]string, error) { return nil, errors.ErrUnsupported }

// Open starts the review of a port's output. lang may be empty if the output holds one language.
// What was edited by hand in the output becomes decisions.
func Open(output, lang string) (*Review, error) { return nil, errors.ErrUnsupported }

// OpenGlossary starts the review of a mined glossary. WriteOutput writes the words that were accepted
// or edited to output, as a --glossary; "" means NAME.reviewed.tsv beside it.
func OpenGlossary(path, output, from, to string) (*Review, error) { return nil, errors.ErrUnsupported }

// Info describes the review.
func (r *Review) Info() Info { return Info{} }

// Progress says how much is done.
func (r *Review) Progress() (Progress, error) { return Progress{}, errors.ErrUnsupported }

// Page returns the groups that a query asks for.
func (r *Review) Page(q Query) (Page, error) { return Page{}, errors.ErrUnsupported }

// Group returns a group with limit of its items, from offset on.
func (r *Review) Group(id string, offset, limit int) (Group, error) {
	return Group{}, errors.ErrUnsupported
}

// Decide saves a decision and applies it. The output is not written.
func (r *Review) Decide(d Decision) (Outcome, error) { return Outcome{}, errors.ErrUnsupported }

// Undo takes back the decision that an Outcome named, or the latest if step is "".
func (r *Review) Undo(step string) (Outcome, error) { return Outcome{}, errors.ErrUnsupported }

// Dataset returns the port with the decisions applied.
func (r *Review) Dataset() (*nlu.Dataset, error) { return nil, errors.ErrUnsupported }

// WriteOutput writes the reviewed port in the user's format, and returns what they should be told.
func (r *Review) WriteOutput() (notes []string, err error) { return nil, errors.ErrUnsupported }

// WriteCSV writes a sheet of all the items that match a query, in the order of the pages.
func (r *Review) WriteCSV(w io.Writer, q Query) error { return errors.ErrUnsupported }

// ReadCSV turns a filled-in sheet into decisions: all of them, or none if a cell is wrong.
func (r *Review) ReadCSV(name string, sheet io.Reader) (Imported, error) {
	return Imported{}, errors.ErrUnsupported
}
