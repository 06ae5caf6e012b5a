module github.com/collabhub/collabhub/bench

go 1.26.0

require (
	github.com/coder/websocket v1.8.15
	github.com/golang-jwt/jwt/v5 v5.4.0
	golang.org/x/sync v0.25.0
	golang.org/x/sys v0.50.0
)
