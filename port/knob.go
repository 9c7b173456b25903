package port

import (
	"os"
	"strconv"
)

func knob(name string, value float32) float32 {
	if v, err := strconv.ParseFloat(os.Getenv("K_"+name), 32); err == nil {
		return float32(v)
	}
	return value
}
