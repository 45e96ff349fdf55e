package apperror

import (
	"fmt"
	"regexp"
	"strconv"
)

// Parameter is one named value of an error message.
type Parameter struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

var placeholderPattern = regexp.MustCompile(`\{(\w+)(:q)?\}`)

// expandTemplate replaces the placeholders of template with values, in order. A value is never
// scanned for placeholders.
func expandTemplate(template string, values []any) (message string, parameters []Parameter) {
	message = placeholderPattern.ReplaceAllStringFunc(template, func(placeholder string) string {
		match := placeholderPattern.FindStringSubmatch(placeholder)
		name, isQuoted := match[1], match[2] != ""
		value := fmt.Sprint(values[len(parameters)])
		if isQuoted {
			value = fmt.Sprintf("%.40s", value)
		}
		parameters = append(parameters, Parameter{name, value})
		if isQuoted {
			return strconv.Quote(value)
		}
		return value
	})
	return message, parameters
}
