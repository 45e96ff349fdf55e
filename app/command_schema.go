package app

import "luckyday/graph"

type schemaCommand struct{}

func (schemaCommand) Run(in *invocation) error {
	graph.PrintSchema(in.stdout)
	return nil
}
