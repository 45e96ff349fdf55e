package db

import (
	"regexp"
	"strings"
)

var createStatementPattern = regexp.MustCompile(`(?im)^CREATE (?:UNLOGGED |OR REPLACE )?(TABLE|VIEW|SEQUENCE|FUNCTION|TYPE|DOMAIN) (\w+)`)

// SchemaObject is a database object that a migration creates, such as {"TABLE", "member"}.
type SchemaObject struct{ Kind, Name string }

// ListSchemaObjects returns the objects that Luckyday owns, in a database that other programs may
// share. The result includes objects that a later migration drops.
func ListSchemaObjects() (objects []SchemaObject) {
	for _, migration := range ListMigrations() {
		for _, match := range createStatementPattern.FindAllStringSubmatch(migration.SQL, -1) {
			objects = append(objects, SchemaObject{Kind: strings.ToUpper(match[1]), Name: match[2]})
		}
	}
	return objects
}
