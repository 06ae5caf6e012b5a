// The harness adds this file to the hub that it builds. It answers commands on standard input.

package main

import (
	"fmt"
	"os"
	"runtime"
	"runtime/pprof"
	"time"
)

func skew(int64) {}

func init() {
	go func() {
		for {
			var command string
			var seconds int64
			if _, err := fmt.Scan(&command, &seconds); err != nil {
				return
			}
			if command == "skew" {
				skew(seconds)
				fmt.Println("probe:", time.Now().Unix())
				continue
			}
			runtime.MemProfileRate = 4096 // so that later profiles show in detail what has come since
			runtime.GC()
			runtime.GC() // the first only sets the pools aside
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			if profile, err := os.Create(fmt.Sprint("heap-", os.Getpid(), ".prof")); err == nil {
				_ = pprof.WriteHeapProfile(profile)
				_ = profile.Close()
			}
			fmt.Println("probe:", runtime.NumGoroutine(), memory.HeapAlloc)
		}
	}()
}
