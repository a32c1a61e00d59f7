// Command faketrackers runs the fake Linear and GitHub for browser tests, over bare
// repositories given as owner/name=path. It prints their addresses and keys as one
// line of JSON, and is steered through /fake/. The first commit of one named api fails its checks.
package main

import (
	"context"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	github "orghub/core/connect/github/fake"
	linear "orghub/core/connect/linear/fake"
)

func main() {
	repositories := map[string]string{}
	for _, arg := range os.Args[1:] {
		name, path, _ := strings.Cut(arg, "=")
		repositories[name] = path
	}
	forge := github.New(repositories)
	var firstCommits sync.Map
	forge.SetChecks(func(repository, commit string) []github.Check {
		if first, _ := firstCommits.LoadOrStore(repository, commit); first == commit && strings.HasSuffix(repository, "/api") {
			return []github.Check{{Name: "test", Result: "failure", Log: "want 199, got 1.99"}}
		}
		return []github.Check{{Name: "test", Result: "success"}}
	})
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("{\"url\":%q,\"linear\":%q,\"github\":%q}\n", "http://"+listener.Addr().String(), linear.Key, github.Key)
	server := &http.Server{Handler: routes(new(linear.Server), forge), ReadHeaderTimeout: time.Minute}
	log.Fatal(server.Serve(listener))
}

func routes(tickets *linear.Server, forge *github.Server) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", forge)
	mux.Handle("/graphql", tickets)
	mux.HandleFunc("POST /fake/ticket", func(_ http.ResponseWriter, r *http.Request) {
		tickets.Add(linear.Ticket{Title: r.FormValue("title"), Body: r.FormValue("body"), Author: linear.Owner, Labels: []string{r.FormValue("label")}, Priority: 2})
	})
	mux.HandleFunc("POST /fake/comment", func(_ http.ResponseWriter, r *http.Request) {
		forge.Comment(r.FormValue("on"), r.FormValue("author"), r.FormValue("body"))
	})
	mux.HandleFunc("POST /fake/merge", func(_ http.ResponseWriter, r *http.Request) {
		forge.Merge(r.FormValue("repository"), 1)
	})
	return mux
}
