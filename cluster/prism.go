// Prism gives a job one worker. So with no cluster, the driver runs Prism in its own process, deals
// the shards among one job for each worker, and starts those workers when Prism asks for them. That way
// it also learns at once of a worker's death, and why.

package cluster

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"sync"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/runtime/graphx"
	fnpb "github.com/apache/beam/sdks/v2/go/pkg/beam/model/fnexecution_v1"
	jobpb "github.com/apache/beam/sdks/v2/go/pkg/beam/model/jobmanagement_v1"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners/prism"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners/universal/runnerlib"
	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"
)

var ownPrism = sync.OnceValues(func() (jobpb.JobServiceClient, error) {
	return prism.CreateJobServer(context.Background(), prism.Options{})
})

func runOnPrism(ctx context.Context, fn shardFn, shards []string, processes int) error {
	hands := make([][]string, min(processes, len(shards)))
	for n, shard := range shards {
		hands[n%len(hands)] = append(hands[n%len(hands)], shard)
	}
	cores := (runtime.GOMAXPROCS(0) + len(hands) - 1) / len(hands)
	var jobs errgroup.Group
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var refused error
	var once sync.Once
	for _, hand := range hands {
		p := newPipeline(fn, hand)
		jobs.Go(func() error {
			err := runWithProcess(ctx, p, cores)
			// The others go on if a worker dies, but not if the input is bad.
			if err != nil && refusalIn(err) != nil {
				once.Do(func() { refused = err; cancel() })
			}
			return err
		})
	}
	if err := jobs.Wait(); refused == nil {
		return err
	}
	return refused
}

// runWithProcess runs a pipeline on one new worker process.
func runWithProcess(ctx context.Context, p *beam.Pipeline, cores int) error {
	listener, err := net.Listen("tcp", "localhost:0")
	if err != nil {
		return err
	}
	pool := &processPool{cores: cores, requests: make(chan *fnpb.StartWorkerRequest, 1)}
	server := grpc.NewServer()
	fnpb.RegisterBeamFnExternalWorkerPoolServer(server, pool)
	// It is never stopped, since Prism panics if a job that was given up then finds no pool.
	go server.Serve(listener)

	ctx, end := context.WithCancelCause(ctx)
	var worker sync.WaitGroup
	worker.Go(func() { end(pool.run(ctx)) })
	end(submitToPrism(ctx, p, listener.Addr().String()))
	worker.Wait()
	if err := context.Cause(ctx); err != context.Canceled {
		return err
	}
	return nil
}

func submitToPrism(ctx context.Context, p *beam.Pipeline, pool string) error {
	edges, _, err := p.Build()
	if err != nil {
		return err
	}
	environment, err := graphx.CreateEnvironment(ctx, graphx.URNEnvExternal, func(context.Context) string { return pool })
	if err != nil {
		return err
	}
	pipeline, err := graphx.Marshal(edges, &graphx.Options{Environment: environment})
	if err != nil {
		return err
	}
	client, err := ownPrism()
	if err != nil {
		return err
	}
	prepared, _, token, err := runnerlib.Prepare(ctx, client, pipeline, &runnerlib.JobOptions{Name: "calque"})
	if err != nil {
		return err
	}
	id, err := runnerlib.Submit(ctx, client, prepared, token)
	if err != nil {
		return err
	}
	return runnerlib.WaitForCompletion(ctx, client, id)
}

// processPool serves Prism's request for the worker of one job.
type processPool struct {
	fnpb.UnimplementedBeamFnExternalWorkerPoolServer
	cores    int
	requests chan *fnpb.StartWorkerRequest
}

func (p *processPool) StartWorker(_ context.Context, request *fnpb.StartWorkerRequest) (*fnpb.StartWorkerResponse, error) {
	select {
	case p.requests <- request:
	default:
	}
	return &fnpb.StartWorkerResponse{}, nil
}

// StopWorker does nothing: the worker is stopped when the job's end reaches the driver.
func (p *processPool) StopWorker(context.Context, *fnpb.StopWorkerRequest) (*fnpb.StopWorkerResponse, error) {
	return &fnpb.StopWorkerResponse{}, nil
}

// run starts the worker when it is asked for, and keeps it until ctx ends or it dies.
func (p *processPool) run(ctx context.Context) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		return nil
	case request := <-p.requests:
		worker := exec.CommandContext(ctx, program, "--id="+request.GetWorkerId(), "--provision_endpoint="+request.GetProvisionEndpoint().GetUrl())
		var messages bytes.Buffer
		worker.Env, worker.Stderr = append(os.Environ(), "GOMAXPROCS="+strconv.Itoa(p.cores)), &messages
		if err := worker.Run(); err != nil {
			cause, _, _ := strings.Cut(messages.String(), "\n")
			return fmt.Errorf("a worker process ended (%s)", strings.TrimSuffix(err.Error()+": "+cause, ": "))
		}
		// It leaves by itself when Prism ends the job, whose outcome is on its way.
		<-ctx.Done()
		return nil
	}
}
