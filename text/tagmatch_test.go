package text

import "testing"

func TestTagFit(t *testing.T) {
	for tags, want := range map[[2]string]int{
		{"fr-CA", "FR_ca"}: 2, {"fr", "fr-CA"}: 1, {"fr-CA", "fr"}: 1, {"fr-CA", "fr-FR"}: 0, {"fr", "frr"}: 0, {"", "fr"}: 0,
	} {
		if got := TagFit(tags[0], tags[1]); got != want {
			t.Errorf("TagFit%q = %d, want %d", tags, got, want)
		}
	}
}
