package personname

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMask(t *testing.T) {
	for name, expected := range map[string]string{
		"Ada Example": "A*** E***", "Émile": "É***", "张三": "张*", "张　三": "张*", "王小明": "王*明", "欧阳小明": "欧**明", "김민준": "김*준", "李": "*",
	} {
		assert.Equal(t, expected, Mask(name))
	}
}
