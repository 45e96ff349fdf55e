package engine

import "sync"

const (
	// The cache is bounded by total query length, to which the size of the ASTs is proportional.
	maxCachedBytes         = 1 << 20
	maxCachedDocumentBytes = 64 << 10
)

// documentCache is cleared when it is full. That costs one more parse for each document in use, and avoids
// LRU bookkeeping on every hit.
type documentCache struct {
	mu             sync.RWMutex
	byText, byHash map[string]*document
	totalBytes     int
}

func (c *documentCache) getDocument(text, hash string) *document {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if text != "" {
		return c.byText[text]
	}
	return c.byHash[hash]
}

func (c *documentCache) addDocument(doc *document) {
	if len(doc.text) > maxCachedDocumentBytes {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byText == nil || c.totalBytes+len(doc.text) > maxCachedBytes {
		c.byText, c.byHash, c.totalBytes = map[string]*document{}, map[string]*document{}, 0
	}
	c.byText[doc.text], c.byHash[doc.hash] = doc, doc
	c.totalBytes += len(doc.text)
}
