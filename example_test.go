package tusker_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http/httptest"
	"os"
	"strings"
	"testing/fstest"
	"time"

	"github.com/tusker-php/tusker"
)

func Example() {
	engine, err := tusker.New(tusker.Config{
		Funcs: []tusker.Func{{Sig: `shout(string $text): string`, Impl: strings.ToUpper}},
	})
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()
	script := tusker.Source("hello.php", `<?php echo shout("hello, $name");`)
	if err := engine.Run(context.Background(), script, tusker.Global("name", "Go"), tusker.Stdout(os.Stdout)); err != nil {
		log.Fatal(err)
	}
	// Output: HELLO, GO
}

func ExampleCall() {
	type item struct {
		Price    float64 `php:"price"`
		Quantity int     `php:"quantity"`
	}
	ctx := context.Background()
	engine, _ := tusker.New(tusker.Config{})
	shop, err := engine.Start(ctx, tusker.Source("shop.php", `<?php
		function total(array $items): float {
			return array_sum(array_map(fn($i) => $i['price'] * $i['quantity'], $items));
		}`))
	if err != nil {
		log.Fatal(err)
	}
	defer shop.Close(ctx)
	fmt.Println(tusker.Call[float64](ctx, shop, "total", []item{{2.5, 2}, {10, 1}}))
	// Output: 15 <nil>
}

func ExampleFile() {
	engine, _ := tusker.New(tusker.Config{FS: fstest.MapFS{
		"config.php":       {Data: []byte(`<?php return ['port' => 8080] + require __DIR__ . '/lib/defaults.php';`)},
		"lib/defaults.php": {Data: []byte(`<?php return ['port' => 80, 'host' => 'localhost'];`)},
	}})
	var config map[string]any
	err := engine.Run(context.Background(), tusker.File("config.php"), tusker.Result(&config))
	fmt.Println(config, err)
	// Output: map[host:localhost port:8080] <nil>
}

func ExampleException() {
	engine, _ := tusker.New(tusker.Config{})
	err := engine.Run(context.Background(), tusker.Source("app.php", `<?php
		function check($n) { throw new RangeException("$n is too large"); }
		check(7);`))
	if e, ok := errors.AsType[*tusker.Exception](err); ok {
		fmt.Println(e)
		fmt.Println(e.Trace)
	}
	// Output:
	// RangeException: 7 is too large in app.php:2
	// #0 app.php(3): check(7)
	// #1 {main}
}

func ExampleEngine_Run_timeout() {
	engine, _ := tusker.New(tusker.Config{})
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Millisecond)
	defer cancel()
	fmt.Println(engine.Run(ctx, tusker.Source("loop.php", `<?php while (true) {}`)))
	// Output: context deadline exceeded
}

func ExampleEngine_Handler() {
	engine, _ := tusker.New(tusker.Config{FS: fstest.MapFS{
		"public/index.php": {Data: []byte(`<?php require 'app.php';`)},
		"app.php":          {Data: []byte(`<?php echo "Hello, ", htmlspecialchars($_GET['name']);`)},
	}})
	handler, err := engine.Handler(tusker.Site{Root: "public"})
	if err != nil {
		log.Fatal(err)
	}
	response := httptest.NewRecorder() // or http.ListenAndServe("127.0.0.1:8000", handler)
	handler.ServeHTTP(response, httptest.NewRequest("GET", "/greet?name=Go", nil))
	fmt.Println(response.Code, response.Body)
	// Output: 200 Hello, Go
}
