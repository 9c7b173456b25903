package web

import (
	"net/http"
	"sync"
	"time"

	"calque/model"
	"calque/review"
)

// trainingPatience is how long a request waits for a new parser before it takes the last one.
const trainingPatience = time.Second

// trial parses sentences with a parser trained on the review as it stands. It trains only when it
// is asked after a change, and in the background, since a large port takes minutes.
type trial struct {
	review *review.Review
	sync.Mutex
	running chan struct{} // closed when the training in progress ends; nil if there is none
	latest  training
}

type training struct {
	version string
	parser  *model.Model
	err     error
}

func (t *trial) parse(_ *http.Request, request struct{ Text string }) (any, error) {
	progress, err := t.review.Progress()
	if err != nil {
		return nil, err
	}
	if done := t.start(progress.Version); done != nil {
		select {
		case <-done:
		case <-time.After(trainingPatience):
		}
	}
	t.Lock()
	latest := t.latest
	t.Unlock()
	answer := map[string]any{"training": latest.version != progress.Version}
	if latest.parser != nil {
		answer["parses"], err = latest.parser.Parse(request.Text, 1)
	} else if latest.version == progress.Version {
		err = latest.err
	}
	if err != nil {
		return nil, problem{http.StatusUnprocessableEntity, err}
	}
	return answer, nil
}

// start returns the end of a training, or nil if the parser is up to date.
func (t *trial) start(version string) <-chan struct{} {
	t.Lock()
	defer t.Unlock()
	if t.running == nil && t.latest.version != version {
		t.running = make(chan struct{})
		go t.train(version)
	}
	return t.running
}

func (t *trial) train(version string) {
	result := training{version: version}
	data, err := t.review.Dataset()
	if result.err = err; err == nil {
		result.parser, result.err = model.Train(data, "")
	}
	t.Lock()
	defer t.Unlock()
	close(t.running)
	t.latest, t.running = result, nil
}
