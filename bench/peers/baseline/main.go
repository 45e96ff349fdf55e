// Command baseline is the lower bound on the cost of a fan-out: one pre-encoded frame written to each socket.
package main

import (
	"encoding/json"
	"flag"
	"io"
	"log"
	"net"
	"net/http"
	"strconv"
	"sync"

	"github.com/gobwas/ws"
)

func main() {
	listen := flag.String("listen", "", "the address to serve on")
	encodedReplies := flag.String("replies", "[]", "a JSON array of base64 strings: the message for each new socket, then the bodies of /replies/INDEX")
	flag.Parse()
	var replies [][]byte
	if err := json.Unmarshal([]byte(*encodedReplies), &replies); err != nil {
		log.Fatal(err)
	}
	var firstFrame []byte
	if len(replies) > 0 {
		firstFrame = ws.MustCompileFrame(ws.NewTextFrame(replies[0]))
	}
	for i, reply := range replies {
		http.HandleFunc("/replies/"+strconv.Itoa(i), func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("Content-Length", strconv.Itoa(len(reply)))
			_, _ = w.Write(reply) // The client checks what it received.
		})
	}
	var mu sync.Mutex
	var sockets []net.Conn

	http.HandleFunc("/graphql", func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if socket, _, _, err := ws.UpgradeHTTP(r, w); err == nil {
			sockets = append(sockets, socket)
			_, _ = socket.Write(firstFrame) // As above.
		}
	})
	http.HandleFunc("/publish", func(w http.ResponseWriter, r *http.Request) {
		event, err := io.ReadAll(r.Body)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		frame := ws.MustCompileFrame(ws.NewTextFrame(event))
		mu.Lock()
		defer mu.Unlock()
		for _, socket := range sockets {
			if _, err := socket.Write(frame); err != nil {
				log.Print(err)
			}
		}
	})
	log.Fatal(http.ListenAndServe(*listen, nil))
}
