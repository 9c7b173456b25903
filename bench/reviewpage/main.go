// Command reviewpage works a review page in Chromium, and prints as JSON how many milliseconds each
// action takes to reach the screen.
//
//	reviewpage ADDRESS
package main

import (
	"context"
	_ "embed"
	"fmt"
	"log"
	"os"

	"github.com/chromedp/chromedp"
)

//go:embed actions.js
var actions string

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: reviewpage ADDRESS")
	}
	times, err := measure(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(times)
}

func measure(address string) (string, error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.DisableGPU, chromedp.WindowSize(1400, 900),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	defer stop()
	ctx, closeBrowser := chromedp.NewContext(allocator)
	defer closeBrowser()
	if err := chromedp.Do(ctx, chromedp.Navigate(address)); err != nil {
		return "", err
	}
	return chromedp.Run(ctx, chromedp.Evaluate[string](actions, chromedp.EvalAwaitPromise))
}
