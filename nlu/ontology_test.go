package nlu

import (
	"strings"
	"testing"
)

func TestWhichSlotsLookClosed(t *testing.T) {
	for values, want := range map[string]bool{
		"red":                     false,
		"red,dark blue":           true,
		"$200,13 pounds":          false,
		"4K,HD,4K,HD":             true,
		"a,b,c,d,e,f,g,h,i":       false,
		"a,b,c,d,e,f,g,h,i,a,b,c": true,
	} {
		var data Dataset
		for value := range strings.SplitSeq(values, ",") {
			data.Utterances = append(data.Utterances, Example("", "slot("+value+")"))
		}
		if got := InferOntology(&data).Concepts["slot"].Closed; got != want {
			t.Errorf("%s: closed is %t", values, got)
		}
	}
}
