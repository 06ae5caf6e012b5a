package hub

// Routes returns each call of the API, such as "GET /v1/docs/{doc}".
func Routes() []string {
	routes := []string{"GET " + socketPath}
	for path, methods := range endpoints {
		for method := range methods {
			routes = append(routes, method+" "+path)
		}
	}
	return routes
}
