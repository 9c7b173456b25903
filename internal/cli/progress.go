package cli

import (
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

const (
	// quietTime is how long a stage runs before its progress is worth showing.
	quietTime = 500 * time.Millisecond
	// logInterval is the time between lines of progress in a log.
	logInterval = 10 * time.Second
)

// meter shows the progress and time left of one stage after another: as a bar on a terminal, and
// as a line now and then in a log.
type meter struct {
	out             io.Writer
	isTerminal      bool
	stage           string
	started, logged time.Time
	base            int64        // the count after quietTime: what came at once, from a cache, says nothing of speed
	left            atomic.Int64 // a time.Duration
	bars            *mpb.Progress
	bar             *mpb.Bar
}

func newMeter(out io.Writer) *meter { return &meter{out: out, isTerminal: isTerminal(out)} }

func isTerminal(stream any) bool {
	file, isFile := stream.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

func (m *meter) update(stage string, done, total int64) {
	now := time.Now()
	if stage != m.stage {
		m.finish()
		m.stage, m.started, m.logged = stage, now, now
	}
	elapsed := now.Sub(m.started) - quietTime
	switch {
	case done == total:
		m.finish()
	case elapsed < 0:
		m.base = done
	case done > m.base && total > 0:
		m.left.Store(int64(float64(elapsed) * float64(total-done) / float64(done-m.base)))
		if m.isTerminal {
			m.draw(done, total)
		} else if now.Sub(m.logged) >= logInterval {
			m.logged = now
			fmt.Fprintf(m.out, "%s: %d%%, %s\n", stage, 100*done/total, m.timeLeft())
		}
	}
}

func (m *meter) timeLeft() string {
	return time.Duration(m.left.Load()).Round(time.Second).String() + " left"
}

func (m *meter) draw(done, total int64) {
	if m.bar == nil {
		m.bars = mpb.New(mpb.WithOutput(m.out), mpb.WithWidth(30))
		m.bar = m.bars.AddBar(total,
			mpb.PrependDecorators(decor.Name(m.stage, decor.WCSyncSpaceR), decor.Percentage(decor.WC{W: 5})),
			mpb.AppendDecorators(decor.Any(func(decor.Statistics) string { return m.timeLeft() })))
	}
	m.bar.SetCurrent(done)
}

// finish takes the bar off the screen.
func (m *meter) finish() {
	if m.bar != nil {
		m.bar.Abort(true)
		m.bars.Wait()
	}
	m.stage, m.bar = "", nil
}

// note prints a line for the user.
func (m *meter) note(message string) {
	m.finish()
	fmt.Fprintln(m.out, message)
}
