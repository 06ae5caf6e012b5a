// Package rig runs the hub and its store as real processes on loopback, with links between them that can fail.
package rig

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"sync"
	"syscall"
)

// A Topology says where documents are kept.
type Topology string

// All but Embedded have three replicas of the hub.
const (
	Standalone Topology = "standalone" // one Redis
	Sentinel   Topology = "sentinel"   // a primary, two replicas and three Sentinels
	Cluster    Topology = "cluster"    // three shards, each with a replica
	Embedded   Topology = "embedded"
)

// Topologies lists them all.
var Topologies = []Topology{Standalone, Sentinel, Cluster, Embedded}

// A Rig is a running topology. Its owner must call Stop.
type Rig struct {
	Topology Topology
	Secret   string
	Replicas []*Replica
	// Nodes are the Redis servers that hold data.
	Nodes []*Node

	dir       string
	sentinels []*Node
	processes []*Process
	listeners []net.Listener
	// backbone carries what Redis servers say to each other, and never fails.
	backbone *Link

	mu      sync.Mutex
	crashes []error
}

// Start returns when everything serves. Data and logs go to dir.
func Start(ctx context.Context, topology Topology, binary, dir string) (*Rig, error) {
	r := &Rig{Topology: topology, Secret: rand.Text() + rand.Text(), dir: dir, backbone: newLink()}
	if err := r.start(ctx, binary); err != nil {
		return nil, errors.Join(fmt.Errorf("start %s: %w", topology, err), r.Stop())
	}
	return r, nil
}

func (r *Rig) start(ctx context.Context, binary string) error {
	if err := os.MkdirAll(r.dir, 0o700); err != nil {
		return err
	}
	count, startRedis := 3, map[Topology]func(context.Context) (string, error){
		Standalone: r.startStandalone, Sentinel: r.startSentinel, Cluster: r.startCluster,
	}[r.Topology]
	if r.Topology == Embedded {
		count = 1
	}
	for i := range count {
		r.Replicas = append(r.Replicas, &Replica{Process: r.process(fmt.Sprint("hub", i+1), "is listening on"), Clients: newLink(), Store: newLink()})
	}
	store := func(string) string { return "--data=data" }
	if startRedis != nil {
		url, err := startRedis(ctx)
		if err != nil {
			return err
		}
		store = func(name string) string { return "--redis=" + url + "&client_name=" + name }
	}
	for _, replica := range r.Replicas {
		port := freePort()
		public, err := r.proxy(port, func([]byte) *Link { return replica.Clients })
		if err != nil {
			return err
		}
		replica.Addr, replica.Direct = local(public), local(port)
		replica.command = []string{binary, "serve", "--listen", local(port), "--secret", r.Secret, "--log-format=console", store(replica.Name)}
		if err := replica.Start(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (r *Rig) process(name, ready string) *Process {
	p := &Process{Name: name, rig: r, ready: ready}
	r.processes = append(r.processes, p)
	return p
}

// Addrs returns where clients reach the replicas.
func (r *Rig) Addrs() (addrs []string) {
	for _, replica := range r.Replicas {
		addrs = append(addrs, replica.Addr)
	}
	return addrs
}

func (r *Rig) crashed(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.crashes = append(r.crashes, err)
}

// Stop ends everything. It fails if a process has ever ended by itself.
func (r *Rig) Stop() error {
	for _, p := range r.processes {
		p.End(syscall.SIGKILL)
	}
	for _, node := range slices.Concat(r.Nodes, r.sentinels) {
		_ = node.Client.Close()
	}
	for _, listener := range r.listeners {
		_ = listener.Close()
	}
	for _, replica := range r.Replicas {
		for _, link := range []*Link{replica.Clients, replica.Store} {
			link.Mend()
			link.Cut()
		}
	}
	return errors.Join(r.crashes...)
}
