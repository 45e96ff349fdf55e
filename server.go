// Luckyday is a self-hosted GraphQL service for daily check-ins and live prize draws.
package main

import (
	"os"

	"luckyday/app"
)

//go:generate go run ./graph/direct/generator

func main() {
	os.Exit(app.Main(os.Args[1:]))
}
