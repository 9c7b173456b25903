// A runner starts a worker in one of two ways. In a container, Beam's boot program gives it --worker
// and all its endpoints. As a plain process it gets only a name, and an address to ask for the rest.

package cluster

import (
	"context"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/apache/beam/sdks/v2/go/container/tools"
	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/runtime/harness"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/util/grpcx"
)

// bootTime bounds the life of a worker whose runner is already gone.
const bootTime = 30 * time.Second

func isWorkerCall(args []string) bool {
	return len(args) > 0 && strings.HasPrefix(args[0], "--") && slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--id=") })
}

func workerMain(args []string, stderr io.Writer) int {
	provision := flag.String("provision_endpoint", "", "where a worker process asks for its endpoints")
	flag.CommandLine.Parse(args) // exits at an error
	beam.Init()                  // with --worker, does not return
	// Prism quotes the name.
	id := strings.Trim(flag.Lookup("id").Value.String(), "'")
	if err := serve(grpcx.WriteWorkerID(context.Background(), id), *provision); err != nil {
		fmt.Fprintln(stderr, err)
		return 1
	}
	return 0
}

func serve(ctx context.Context, provision string) error {
	booting, cancel := context.WithTimeout(ctx, bootTime)
	defer cancel()
	info, err := tools.ProvisionInfo(booting, provision)
	if err != nil {
		return err
	}
	return harness.MainWithOptions(ctx, info.GetLoggingEndpoint().GetUrl(), info.GetControlEndpoint().GetUrl(),
		harness.Options{StatusEndpoint: info.GetStatusEndpoint().GetUrl(), RunnerCapabilities: info.GetRunnerCapabilities()})
}
