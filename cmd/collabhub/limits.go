package main

import (
	"reflect"
	"strconv"

	"github.com/alecthomas/kong"

	"github.com/collabhub/collabhub/hub"
	"github.com/collabhub/collabhub/internal/quota"
)

// memoryPerHTTPConnection is several times what one with the largest headers takes.
const memoryPerHTTPConnection = 512 << 10

// limitFlags converts to hub.Limits, so the compiler sees to it that each limit has a flag.
type limitFlags struct {
	MessageBytes  int `default:"${MessageBytes}" help:"Size of a WebSocket message or REST body."`
	Ops           int `default:"${Ops}" help:"Operations in a write."`
	ValueBytes    int `default:"${ValueBytes}" help:"Size of a value."`
	ValueDepth    int `default:"${ValueDepth}" help:"Nesting of a value or cursor."`
	KeyBytes      int `default:"${KeyBytes}" help:"Size of a key."`
	CursorBytes   int `default:"${CursorBytes}" help:"Size of a cursor."`
	LockKeys      int `default:"${LockKeys}" help:"Keys that one owner has locked."`
	Rate          int `default:"${Rate}" help:"Requests a second from a session."`
	QueueBytes    int `default:"${QueueBytes}" help:"What may wait for a slow client before it is cut off."`
	Connections   int `default:"${Connections}" help:"Connections to a document."`
	Parts         int `default:"${Parts}" help:"Parts in a document."`
	DocumentBytes int `default:"${DocumentBytes}" help:"Size of a document's keys and values, and of an XLSX file unpacked."`
	ImportBytes   int `default:"${ImportBytes}" help:"Size of a file to import."`

	RESTRate           int `name:"rest-rate" default:"${RESTRate}" help:"REST calls a second from a user."`
	UserConnections    int `default:"${UserConnections}" help:"WebSockets of a user. The default depends on memory."`
	ReplicaConnections int `default:"${ReplicaConnections}" help:"All WebSockets. The default depends on memory."`
	OpenBytes          int `default:"${OpenBytes}" help:"Memory for open documents. The default depends on memory."`
	TransitBytes       int `default:"${TransitBytes}" help:"Size of all large messages and bodies under way. The default depends on memory."`
	HeapBytes          int `default:"${HeapBytes}" help:"Heap in use beyond which slow clients are cut off. The default depends on memory."`
}

// defaultVars gives the flags the hub's own defaults.
func defaultVars() kong.Vars {
	vars := kong.Vars{"LockTTL": hub.DefaultLockTTL.String(), "HTTPConnections": strconv.Itoa(quota.Memory() / memoryPerHTTPConnection)}
	vars["History"] = hub.DefaultHistory.String()
	for field, limit := range reflect.ValueOf(hub.DefaultLimits()).Fields() {
		vars[field.Name] = strconv.FormatInt(limit.Int(), 10)
	}
	return vars
}
