// Package model holds the inputs and payloads that exist only in the schema.
package model
