package web

import (
	"net/http"
	"time"

	"calque/model"
)

type parseRequest struct {
	Text   *string  `json:"text"`
	Lang   string   `json:"lang"`
	NBest  *float64 `json:"nbest"`
	Now    *string  `json:"now"`
	Expect string   `json:"expect"`
}

func (a *API) parser(lang string) (*model.Model, error) {
	return choose(a.Parsers, lang, "parser", "--model")
}

func (a *API) parse(_ *http.Request, request parseRequest) (any, error) {
	if request.Text == nil {
		return nil, invalidf(`the request has no "text"; add it`)
	}
	count, err := within("nbest", request.NBest, 1, model.MaxParses)
	if err != nil {
		return nil, err
	}
	dialogue := model.Context{Expect: request.Expect}
	if request.Now != nil {
		if dialogue.Now, err = time.Parse(time.RFC3339, *request.Now); err != nil {
			return nil, invalidf(`"now" is %q; write it as 2013-09-04T17:30:00-04:00`, *request.Now)
		}
	}
	trained, err := a.parser(request.Lang)
	if err != nil {
		return nil, err
	}
	parser, err := trained.InContext(dialogue)
	if err != nil {
		return nil, problem{http.StatusNotFound, err}
	}
	parses, err := parser.Parse(*request.Text, count)
	if err != nil {
		return nil, problem{http.StatusBadRequest, err}
	}
	return map[string]any{"parses": parses}, nil
}
