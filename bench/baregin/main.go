// Baregin is the baseline for redirects: Gin answering every code with the same 302, and doing nothing else.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"

	"github.com/gin-gonic/gin"
)

func main() {
	location := flag.String("location", "https://example.com/", "where to redirect")
	flag.Parse()

	gin.SetMode(gin.ReleaseMode)
	engine := gin.New()
	// Not c.Redirect, which also parses the URL and writes a body: that would be an easier baseline.
	engine.GET("/:code", func(c *gin.Context) {
		c.Header("Location", *location)
		c.Header("Cache-Control", "no-store")
		c.Status(http.StatusFound)
	})

	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("listening on http://%s\n", listener.Addr())
	log.Fatal(engine.RunListener(listener))
}
