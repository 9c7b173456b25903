package selection

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"calque/bitext"
	"calque/internal/spill"
	"calque/nlu"
)

// Method is a way to score sentences.
type Method string

const (
	MooreLewis Method = "moore-lewis" // ByDifference
	Thesis     Method = "thesis"      // ByTemplates, with repetition
)

// shardSize is how many pairs are scored at once.
const shardSize = 8192

var errChanged = errors.New("the bitext changed between two readings; give a file that stays as it is, not a pipe")

// Options says how to select.
type Options struct {
	Domain *nlu.Dataset
	Lang   string // of the domain, and of the source side
	Method Method
	Share  float64 // the size of the result, from 0 to 1 times the bitext's
	Delta  float64 // if above 0, it sets the rule instead of Share
	// Progress, if set, counts the pairs of each pass. The total is 0 until it is known.
	Progress func(stage string, done, total int64)
	// Levels, if set, stands in for the function of that name, as on a cluster.
	Levels func(ctx context.Context, options Options, pass Pass, emit func([]Level) error) error
}

// Pass reads the whole bitext once, as one stage of the progress.
type Pass func(stage string, visit func(bitext.Pair) error) error

// Scorer returns the method's scorer. Only MooreLewis reads the sample.
func (o Options) Scorer(sample Sample) Scorer {
	if o.Method == Thesis {
		return ByTemplates(o.Domain, o.Lang)
	}
	return ByDifference(o.Domain, sample)
}

// Levels emits the level of each pair, in order.
func Levels(_ context.Context, options Options, pass Pass, emit func([]Level) error) error {
	sample := NewSample(options.Domain)
	if options.Method == MooreLewis {
		if err := pass("Sampling", func(pair bitext.Pair) error { sample.Add(pair.Source); return nil }); err != nil {
			return err
		}
	}
	scorer := options.Scorer(sample)
	var shard []bitext.Pair
	flush := func() error {
		levels := Score(scorer, shard)
		shard = shard[:0]
		return emit(levels)
	}
	err := pass("Scoring", func(pair bitext.Pair) error {
		if shard = append(shard, pair); len(shard) == shardSize {
			return flush()
		}
		return nil
	})
	if err != nil {
		return err
	}
	return flush()
}

// Report counts what a selection did.
type Report struct {
	Read    int64   `json:"read"`
	Empty   int64   `json:"empty"`   // pairs with an empty side
	Kept    int64   `json:"kept"`    // pairs written once or more
	Written int64   `json:"written"` // with the repetitions
	Delta   float64 `json:"delta"`
}

// Select calls write for each selected pair, in order, and again for each repetition. scan visits
// the bitext, and is called up to three times. The levels wait in a scratch file, at two bytes a pair.
func Select(ctx context.Context, scan func(visit func(bitext.Pair) error) error, options Options, write func(bitext.Pair) error) (report Report, err error) {
	pass := func(stage string, visit func(bitext.Pair) error) error {
		var done int64
		err := scan(func(pair bitext.Pair) error {
			if done++; done%shardSize == 0 {
				if options.Progress != nil {
					options.Progress(stage, done, report.Read)
				}
				if err := ctx.Err(); err != nil {
					return err
				}
			}
			return visit(pair)
		})
		if err == nil && report.Read > 0 && done != report.Read {
			return errChanged
		}
		report.Read = done
		return err
	}
	if options.Method != MooreLewis && options.Method != Thesis {
		return report, fmt.Errorf("there is no method of selection %q; choose %s or %s", options.Method, MooreLewis, Thesis)
	}

	scratch := spill.Space{Memory: 1}.NewBuffer()
	defer scratch.Close()
	if options.Levels == nil {
		options.Levels = Levels
	}
	histogram := new(Histogram)
	err = options.Levels(ctx, options, pass, func(levels []Level) error {
		histogram.Add(levels)
		return binary.Write(scratch, binary.LittleEndian, levels)
	})
	if err != nil {
		return report, err
	}
	if report.Empty = histogram[0]; report.Empty == report.Read {
		return report, errors.New("the bitext has no pair with text on both sides")
	}

	rule := Rule{options.Delta, options.Method == Thesis}
	if rule.Delta <= 0 {
		rule = histogram.RuleFor(options.Share, rule.Repeat)
	}
	report.Delta = rule.Delta
	if report.Written, report.Kept = histogram.Written(rule); report.Kept == 0 {
		return report, fmt.Errorf("no pair reaches a delta of %g; half of them reach %.3g", rule.Delta, histogram.RuleFor(0.5, false).Delta)
	}
	levels, err := scratch.Reader()
	if err != nil {
		return report, err
	}
	var level [2]byte
	err = pass("Writing", func(pair bitext.Pair) error {
		if _, err := io.ReadFull(levels, level[:]); err == io.EOF {
			return errChanged
		} else if err != nil {
			return err
		}
		for range rule.Copies(Level(binary.LittleEndian.Uint16(level[:]))) {
			if err := write(pair); err != nil {
				return err
			}
		}
		return nil
	})
	return report, err
}
