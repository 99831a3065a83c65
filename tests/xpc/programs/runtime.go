// Goroutines, timers, the collector, a fault as a panic, and a file.
package main

import (
	"fmt"
	"os"
	"runtime"
	"time"
)

func main() {
	results := make(chan int)
	for i := 1; i <= 3; i++ {
		go func(n int) {
			time.Sleep(time.Duration(n) * 20 * time.Millisecond)
			results <- n * n
		}(i)
	}
	fmt.Println(<-results + <-results + <-results)
	runtime.GC()
	os.WriteFile("note", []byte("kept"), 0o600)
	text, _ := os.ReadFile("note")
	fmt.Printf("%s %.2f\n", text, 10.0/float64(len(text)))
	defer func() { fmt.Println(recover() != nil) }()
	var nothing *int
	fmt.Println(*nothing)
}
