package main

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/pprof"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.uber.org/zap"

	"github.com/collabhub/collabhub/hub"
)

// serveMetrics serves metrics and profiles on an address of their own, if there is one, until stop is called.
func serveMetrics(ctx context.Context, address string, h *hub.Hub, g *gate, log *zap.Logger) (stop func(), err error) {
	if address == "" {
		return func() {}, nil
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("--metrics-listen: %w", err)
	}
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(newRegistry(h, g), promhttp.HandlerOpts{}))
	// pprof.Cmdline is left out, because the command line may hold the secret.
	mux.HandleFunc("GET /debug/pprof/", pprof.Index)
	mux.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	mux.HandleFunc("GET /debug/pprof/trace", pprof.Trace)
	server := &http.Server{Handler: mux, ErrorLog: zap.NewStdLog(log), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
	go func() { _ = server.Serve(listener) }() // Prometheus notices if it ends
	log.Info("serving metrics and profiles", zap.Stringer("address", listener.Addr()))
	return func() { _ = server.Close() }, nil
}

func newRegistry(h *hub.Hub, g *gate) *prometheus.Registry {
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		h.Metrics(), collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		prometheus.NewGaugeFunc(prometheus.GaugeOpts{
			Name: "collabhub_build_info", Help: "Always 1.", ConstLabels: prometheus.Labels{"version": version()},
		}, func() float64 { return 1 }),
		prometheus.NewCounterFunc(prometheus.CounterOpts{
			Name: "collabhub_http_connections_refused_total", Help: "Connections turned away for --max-http-connections.",
		}, func() float64 { return float64(g.refused.Load()) }),
	)
	return registry
}
