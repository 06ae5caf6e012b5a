package main

import (
	"context"
	"os"

	"github.com/redis/go-redis/v9"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

type logFlags struct {
	Level  zapcore.Level `default:"info" help:"One of: debug, info, warn, error."`
	Format string        `enum:"json,console" default:"json" help:"One of: ${enum}."`
}

func (f logFlags) newLogger() *zap.Logger {
	config := zap.NewProductionEncoderConfig()
	config.EncodeTime = zapcore.ISO8601TimeEncoder
	encoder := zapcore.NewJSONEncoder(config)
	if f.Format == "console" {
		encoder = zapcore.NewConsoleEncoder(config)
	}
	log := zap.New(zapcore.NewCore(encoder, zapcore.Lock(os.Stderr), f.Level))
	redis.SetLogger(redisLogger{log.Named("redis").Sugar()})
	return log
}

// redisLogger demotes go-redis's own lines, which repeat the errors that it returns.
type redisLogger struct{ *zap.SugaredLogger }

func (l redisLogger) Printf(_ context.Context, format string, args ...any) { l.Debugf(format, args...) }
