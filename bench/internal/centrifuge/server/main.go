// Server is one replica of Centrifuge with the settings that suit a workload best. It
// keeps a history from which clients can recover, and has no tokens, presence or locks.
//
//	server REDIS_URL WORKLOAD
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/centrifugal/centrifuge"
)

var history = centrifuge.WithHistory(1000, time.Hour)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: server REDIS_URL WORKLOAD")
	}
	if err := run(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func run(redisURL, workload string) error {
	sockets := centrifuge.WebsocketConfig{UseWriteBufferPool: true}
	greeting := centrifuge.ConnectReply{MaxMessagesInFrame: -1}
	if workload == "busy" || workload == "idle" {
		greeting.WriteDelay, greeting.WriteWithTimer = 10*time.Millisecond, true
	}
	if workload == "idle" {
		sockets.ReadBufferSize, sockets.ProcessCommandsOffReadLoop = 256, true
	}
	node, err := start(redisURL, greeting)
	if err != nil {
		return err
	}

	mux := http.NewServeMux()
	mux.Handle("/ws", centrifuge.NewWebsocketHandler(node, sockets))
	mux.HandleFunc("POST /publish/{channel}", func(w http.ResponseWriter, r *http.Request) {
		data, err := io.ReadAll(r.Body)
		if err == nil {
			_, err = node.Publish(r.PathValue("channel"), data, history)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	})
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	go func() { _ = (&http.Server{Handler: mux, ReadHeaderTimeout: time.Minute}).Serve(listener) }()
	fmt.Printf("listening on http://%s\n", listener.Addr())
	<-ctx.Done()
	return nil
}

func start(redisURL string, greeting centrifuge.ConnectReply) (*centrifuge.Node, error) {
	node, err := centrifuge.New(centrifuge.Config{})
	if err != nil {
		return nil, err
	}
	shard, err := centrifuge.NewRedisShard(node, centrifuge.RedisShardConfig{Address: redisURL})
	if err != nil {
		return nil, err
	}
	broker, err := centrifuge.NewRedisBroker(node, centrifuge.RedisBrokerConfig{Shards: []*centrifuge.RedisShard{shard}})
	if err != nil {
		return nil, err
	}
	node.SetBroker(broker)
	node.OnConnecting(func(_ context.Context, e centrifuge.ConnectEvent) (centrifuge.ConnectReply, error) {
		reply := greeting
		reply.Credentials = &centrifuge.Credentials{UserID: e.Name}
		return reply, nil
	})
	node.OnConnect(func(client *centrifuge.Client) {
		client.OnSubscribe(func(_ centrifuge.SubscribeEvent, done centrifuge.SubscribeCallback) {
			done(centrifuge.SubscribeReply{Options: centrifuge.SubscribeOptions{EnableRecovery: true}}, nil)
		})
		client.OnPublish(func(e centrifuge.PublishEvent, done centrifuge.PublishCallback) {
			result, err := node.Publish(e.Channel, e.Data, history)
			done(centrifuge.PublishReply{Result: &result}, err)
		})
	})
	return node, node.Run()
}
