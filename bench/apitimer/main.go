// Apitimer times package calque for bench/interfaces.py, and prints the seconds.
//
//	apitimer parse MODEL TEXTS
//	apitimer search INDEX TEXTS LANG DICT
//	apitimer port DATA OUTPUT LANG TRANSLATOR
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"calque"
	"calque/internal/parallel"
)

func main() {
	if len(os.Args) < 4 {
		log.Fatal("bench/interfaces.py runs this program")
	}
	ctx, args := context.Background(), os.Args[2:]
	switch os.Args[1] {
	case "parse":
		parser := must(calque.LoadParser(args[0]))
		timeEach(args[1], func(text string) { must(parser.Parse(text)) })
	case "search":
		searcher := must(calque.OpenIndex(args[0], args[2], args[3]))
		timeEach(args[1], func(text string) { must(searcher.Search(ctx, text, 10)) })
	case "port":
		start := time.Now()
		must(calque.Port(ctx, calque.PortJob{Data: args[0], Output: args[1], To: args[2], Translators: args[3:]}))
		fmt.Println(time.Since(start).Seconds())
	}
}

// timeEach answers a file's lines on all cores, after one answer that warms up.
func timeEach(path string, answer func(text string)) {
	texts := strings.Split(strings.TrimSpace(string(must(os.ReadFile(path)))), "\n")
	answer(texts[0])
	start := time.Now()
	parallel.For(len(texts), func(_, i int) { answer(texts[i]) })
	fmt.Println(time.Since(start).Seconds())
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
