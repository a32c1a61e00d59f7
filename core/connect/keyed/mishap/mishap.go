// Package mishap is what goes wrong between a client and a fake service.
package mishap

import (
	"fmt"
	"net/http"
	"sync"
	"time"
)

// A Plan holds the mishaps to come. Its zero value has none.
type Plan struct {
	mu                     sync.Mutex
	outages, losses, spent int
	reset                  time.Time
}

// Fail answers the next n requests with a gateway's error page.
func (p *Plan) Fail(n int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.outages = n
}

// Lose carries out the next n writes, and drops the connection in place of each reply.
func (p *Plan) Lose(n int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.losses = n
}

// Throttle uses up the allowance for a while.
func (p *Plan) Throttle(d time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.reset = time.Now().Add(d)
}

// Spent counts the requests that cost allowance, those refused for the lack of it included.
func (p *Plan) Spent() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.spent
}

// Spend counts a request.
func (p *Plan) Spend() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.spent++
}

// Allowance returns how many requests are left, and when there will be more. Only Throttle takes the last.
func (p *Plan) Allowance(hourly int) (left int, reset time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Now().Before(p.reset) {
		return 0, p.reset
	}
	return max(hourly-p.spent, 1), time.Now().Add(time.Hour)
}

// Down answers with the error page if an outage is due, and reports whether it did.
func (p *Plan) Down(w http.ResponseWriter) bool {
	if !p.take(&p.outages) {
		return false
	}
	w.Header().Set("Content-Type", "text/html")
	w.WriteHeader(http.StatusBadGateway)
	fmt.Fprint(w, "<html><body><h1>502 Bad Gateway</h1></body></html>")
	return true
}

// Wrote ends the handler that calls it if a loss is due.
func (p *Plan) Wrote() {
	if p.take(&p.losses) {
		panic(http.ErrAbortHandler)
	}
}

func (p *Plan) take(due *int) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if *due <= 0 {
		return false
	}
	*due--
	return true
}
