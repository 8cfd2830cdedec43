package workers

import (
	"fmt"
	"log/slog"
)

// asynqLog sends asynq's messages to our log.
type asynqLog struct{ log *slog.Logger }

func (l asynqLog) Debug(args ...any) { l.log.Debug("queue", "detail", fmt.Sprint(args...)) }
func (l asynqLog) Info(args ...any)  { l.log.Info("queue", "detail", fmt.Sprint(args...)) }
func (l asynqLog) Warn(args ...any)  { l.log.Warn("queue", "detail", fmt.Sprint(args...)) }
func (l asynqLog) Error(args ...any) { l.log.Error("queue", "detail", fmt.Sprint(args...)) }
func (l asynqLog) Fatal(args ...any) { l.Error(args...) }
