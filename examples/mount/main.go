// Command mount shows a Go application that runs the hub inside itself, under /collab/.
package main

import (
	"context"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"time"

	"github.com/collabhub/collabhub/broadcast/embedded"
	"github.com/collabhub/collabhub/hub"
)

func main() {
	listen := flag.String("listen", "127.0.0.1:8081", "address to listen on")
	data := flag.String("data", "collabhub-data", "directory of the embedded store")
	flag.Parse()
	if err := run(*listen, *data); err != nil {
		log.Fatal(err)
	}
}

func run(listen, data string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()

	store, err := embedded.Open(data)
	if err != nil {
		return err
	}
	defer store.Close()
	auth := hub.Auth{Secret: []byte(rand.Text() + rand.Text())}
	h, err := hub.New(hub.Config{Store: store, Auth: auth})
	if err != nil {
		return err
	}

	mux := http.NewServeMux()
	mux.Handle("/collab/", http.StripPrefix("/collab", h))
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", listen)
	if err != nil {
		return err
	}
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }()

	// A real application signs a token for whoever has signed in to it.
	for _, name := range []string{"Ann", "Ben"} {
		token, err := auth.Sign(hub.Identity{User: name, Docs: map[string]hub.Role{"example": hub.Editor}, Expires: time.Now().Add(time.Hour)})
		if err != nil {
			return err
		}
		fmt.Printf("%s: http://%s/collab/example/#token=%s\n", name, listener.Addr(), token)
	}

	<-ctx.Done()
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	return errors.Join(h.Shutdown(ctx), server.Shutdown(ctx))
}
