package cli

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"time"

	"github.com/spf13/cobra"

	"calque/dict"
	"calque/internal/web"
	"calque/model"
	"calque/port"
	"calque/search"
	"calque/translate/engines"
)

// tokenVariable is not a flag, since other users can read a process's arguments.
const tokenVariable = "CALQUE_TOKEN"

func init() { commands = append(commands, newServeCommand) }

type serveCall struct {
	translatorFlags
	listenFlags
	api       web.API
	models    []string
	targets   languagesFlag
	glossary  string
	index     string
	searching searchFlags
}

func newServeCommand() *cobra.Command {
	var call serveCall
	cmd := &cobra.Command{
		Use:   "serve [--model MODEL] [--to LANG] [--index INDEX]",
		Short: "Parse, translate, port and search over HTTP",
		Long: `Serve a JSON API, described at /openapi.json, with a page for searching and trying sentences.
It also answers Rasa's /model/parse. On any address but loopback, clients need the token
in $` + tokenVariable + `, or else the one that is generated and printed.`,
		Example: "  calque serve --model fr.model\n  calque serve --index help.index --query-lang fr --dict fr-en.tsv\n  calque serve --to fr,de --listen 0.0.0.0:8080",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return call.run(cmd) },
	}
	flags, limits := cmd.Flags(), &call.api.Limits
	flags.SortFlags = false
	flags.StringArrayVar(&call.models, "model", nil, "a parser to serve; repeat it for other languages")
	flags.Var(&call.targets, "to", "the language to translate and port into, or several: fr,de")
	call.translatorFlags.register(cmd)
	flags.StringVar(&call.glossary, "glossary", "", "terms that every port obeys; {lang} stands for each target")
	flags.StringVar(&call.index, "index", "", "an index to search")
	flags.Var(&call.searching.from, "query-lang", "the language of search queries (default: --from if it is given, else the index's)")
	flags.StringArrayVar(&call.searching.dictionaries, "dict", nil, "for search, a dictionary with the queries' language first; may be repeated")
	flags.StringArrayVar(&call.searching.lexicons, "lexicon", nil, "for search, a mined lexicon with the queries' language first; may be repeated")
	flags.StringArrayVar(&call.searching.translators, "query-translator", nil, "for search, a translator into the documents' language")
	call.listenFlags.register(cmd, "127.0.0.1:8080")
	flags.Int64Var(&limits.BodyBytes, "max-body", web.DefaultLimits.BodyBytes, "the largest request, in bytes")
	flags.IntVar(&limits.Requests, "max-requests", web.DefaultLimits.Requests, "how many requests may work or wait at once")
	flags.DurationVar(&limits.Timeout, "timeout", web.DefaultLimits.Timeout, "how long a request may wait and work")
	return cmd
}

func (c *serveCall) run(cmd *cobra.Command) error {
	if limits := c.api.Limits; limits.BodyBytes < 1 || limits.Requests < 1 || limits.Timeout <= 0 {
		return usagef("--max-body, --max-requests and --timeout must be above zero")
	}
	if len(c.models)+len(c.targets) == 0 && c.index == "" {
		return usagef("there is nothing to serve; give --model, --to or --index")
	}
	if len(c.targets) == 0 && (c.glossary != "" || len(c.names) > 0) {
		return usagef("--translator and --glossary need a target language; add --to")
	}
	if c.index == "" && len(c.searching.inputs()) > 0 {
		return usagef("--dict, --lexicon and --query-translator are for search; add --index")
	}
	server, err := c.listen()
	if err != nil {
		return err
	}
	defer server.Close()
	c.caching, c.searching.caching = engines.CacheNothing, engines.CacheNothing // no visitor's text reaches the disk
	if err := c.loadParsers(); err != nil {
		return err
	}
	if c.index != "" {
		if c.searching.model = string(search.Structured); cmd.Flags().Changed("from") {
			c.searching.from = cmp.Or(c.searching.from, c.from)
		}
		searcher, closeSearcher, err := c.searching.open(cmd, c.index)
		if err != nil {
			return err
		}
		defer closeSearcher()
		c.api.Searcher = searcher
	}
	c.api.Version, c.api.Targets = version, map[string]port.Options{}
	for _, to := range c.targets {
		options := port.Options{From: string(c.from), To: to}
		if c.glossary != "" {
			if options.Glossary, err = dict.ReadGlossary(forLanguage(c.glossary, to), options.From, to); err != nil {
				return err
			}
		}
		engine, err := c.open(cmd, to, newMeter(cmd.ErrOrStderr()))
		if err != nil {
			return err
		}
		defer engine.Close()
		options.Translator = engine
		c.api.Targets[to] = options
	}
	return serveUntilStopped(cmd, server, c.api.Handler(), c.api.Limits.Timeout)
}

func (c *serveCall) loadParsers() error {
	c.api.Parsers = map[string]*model.Model{}
	for _, path := range c.models {
		loaded, err := model.Load(path)
		if err != nil {
			return err
		}
		lang := cmp.Or(loaded.Lang, "und")
		if c.api.Parsers[lang] != nil {
			return usagef("%s is a second parser for %s; requests choose by language, so start another server for it", path, lang)
		}
		c.api.Parsers[lang] = loaded
	}
	return nil
}

// listenFlags are the flags that serve and review share.
type listenFlags struct{ access web.Access }

func (f *listenFlags) register(cmd *cobra.Command, address string) {
	cmd.Flags().StringVar(&f.access.Address, "listen", address, "the address and port; any but loopback needs a token")
	cmd.Flags().StringArrayVar(&f.access.Hosts, "allow-host", nil, "a name by which clients reach the server, as behind a proxy; needs a token; may be repeated")
}

func (f *listenFlags) listen() (*web.Server, error) {
	f.access.Token = os.Getenv(tokenVariable)
	return web.Listen(f.access)
}

// serveUntilStopped stops gracefully at the first signal, and at once at the second.
func serveUntilStopped(cmd *cobra.Command, server *web.Server, handler http.Handler, timeout time.Duration) error {
	ctx, stop := untilSignal(cmd)
	defer stop()
	fmt.Fprintf(cmd.ErrOrStderr(), "Listening at %s\nPress Ctrl+C to stop.\n", server.URL())
	return server.Serve(ctx, handler, timeout, cmd.ErrOrStderr())
}
