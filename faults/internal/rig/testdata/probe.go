// The harness adds this file to the hub that it builds. It answers commands on standard input.

package main

import (
	"fmt"
	"runtime"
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
			runtime.GC()
			runtime.GC() // the first only sets the pools aside
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			fmt.Println("probe:", runtime.NumGoroutine(), memory.HeapAlloc)
		}
	}()
}
