// Baregin holds the baselines: Gin answering with a fixed 302, after one Redis GET, or after one INSERT.
package main

import (
	"context"
	"crypto/rand"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"

	"github.com/gin-gonic/gin"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/redis/go-redis/v9"
)

// poolSize is Linkward's default.
const poolSize = 16

func main() {
	location := flag.String("location", "https://example.com/", "where to redirect")
	redisURL := flag.String("redis", "", "Redis that holds each code's destination, in place of -location")
	postgresURL := flag.String("postgres", "", "PostgreSQL in which to create links")
	flag.Parse()

	gin.SetMode(gin.ReleaseMode)
	engine := gin.New()
	switch {
	case *redisURL != "":
		engine.GET("/:code", lookUp(*redisURL))
	case *postgresURL != "":
		engine.POST("/api/v1/urls", create(*postgresURL))
	default:
		engine.GET("/:code", func(c *gin.Context) { redirect(c, *location) })
	}

	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("listening on http://%s\n", listener.Addr())
	log.Fatal(engine.RunListener(listener))
}

// redirect is not c.Redirect, which also parses the URL and writes a body: that would be an easier baseline.
func redirect(c *gin.Context, location string) {
	c.Header("Location", location)
	c.Header("Cache-Control", "no-store")
	c.Status(http.StatusFound)
}

func lookUp(url string) gin.HandlerFunc {
	options, err := redis.ParseURL(url)
	if err != nil {
		log.Fatal(err)
	}
	client := redis.NewClient(options)
	return func(c *gin.Context) {
		location, err := client.Get(c, c.Param("code")).Result()
		if err != nil {
			c.Status(http.StatusInternalServerError)
			return
		}
		redirect(c, location)
	}
}

func create(url string) gin.HandlerFunc {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		log.Fatal(err)
	}
	config.MaxConns = poolSize
	pool, err := pgxpool.NewWithConfig(context.Background(), config)
	if err != nil {
		log.Fatal(err)
	}
	return func(c *gin.Context) {
		var link struct {
			Code string `json:"code"`
			URL  string `json:"long_url"`
		}
		if c.BindJSON(&link) != nil {
			return
		}
		link.Code = rand.Text()[:10]
		if _, err := pool.Exec(c, `INSERT INTO bare_links (code, url) VALUES ($1, $2)`, link.Code, link.URL); err != nil {
			c.Status(http.StatusInternalServerError)
			return
		}
		c.JSON(http.StatusCreated, link)
	}
}
