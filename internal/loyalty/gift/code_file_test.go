package gift

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestReadCodes(t *testing.T) {
	for _, test := range []struct {
		name, text    string
		expectedCodes []string
		expectedError string
	}{
		{name: "no header", text: "CODE-1\r\n 007 \r\n\r\nab\u200b\r\n", expectedCodes: []string{"CODE-1", "007", "ab"}},
		{name: "header below a title", text: "\ufeffSpring batch\nCoupon code\nA1\nB2\n", expectedCodes: []string{"A1", "B2"}},
		{name: "one of several columns", text: "序号;兑换码;面值\n1;A1;5,00\n2;B2;5,00\n", expectedCodes: []string{"A1", "B2"}},
		{name: "total row", text: "code,value\nA1,5\nTotal:,5\n", expectedCodes: []string{"A1"}},
		{name: "case matters", text: "ab\nAB\n", expectedCodes: []string{"ab", "AB"}},
		{name: "several columns without a header", text: "A1\nB2,C3\n", expectedError: "Line 2 has several columns"},
		{name: "two columns of codes", text: "code,code\nA,B\n", expectedError: "Several columns"},
		{name: "blank code", text: "code,value\nA1,5\n,5\n", expectedError: "line 3 must be"},
		{name: "rounded by a spreadsheet", text: "code\n1.23457E+15\n", expectedError: "damaged the code on line 2"},
		{name: "repeated code", text: "code\nA1\n\nB2\nA1 \n", expectedError: "Line 5 repeats the code on line 2"},
		{name: "unknown header", text: "Gutschein\nA1\nB2\n", expectedError: "Line 1 looks like a heading"},
		{name: "only a header", text: "code\n", expectedError: "no codes"},
	} {
		t.Run(test.name, func(t *testing.T) {
			list, err := ReadCodes(strings.NewReader(test.text), nil, nil)
			if err == nil {
				err = list.validate()
			}
			if test.expectedError != "" {
				require.ErrorContains(t, err, test.expectedError)
				return
			}
			require.NoError(t, err)
			require.Equal(t, test.expectedCodes, list.Codes)
		})
	}
}
