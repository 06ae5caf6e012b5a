package workload

import (
	"errors"
	"time"

	"github.com/collabhub/collabhub/bench/internal/process"
)

// usage is the CPU time of each party.
type usage struct {
	replicas, redis, generator time.Duration
	elapsed                    time.Duration
}

// measure returns what was used while work ran.
func measure(rig Rig, work func() error) (usage, error) {
	before, err := usageSoFar(rig)
	if err != nil {
		return usage{}, err
	}
	began := time.Now()
	if err := work(); err != nil {
		return usage{}, err
	}
	after, err := usageSoFar(rig)
	return usage{
		replicas:  after.replicas - before.replicas,
		redis:     after.redis - before.redis,
		generator: after.generator - before.generator,
		elapsed:   time.Since(began),
	}, err
}

func usageSoFar(rig Rig) (u usage, err error) {
	cpu := func(pid process.PID) time.Duration {
		used, readErr := pid.CPU()
		err = errors.Join(err, readErr)
		return used
	}
	for _, replica := range rig.Replicas {
		u.replicas += cpu(replica.PID)
	}
	for _, shard := range rig.Redis {
		u.redis += cpu(shard.PID)
	}
	u.generator = cpu(process.Self())
	return u, err
}
