package keyed_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"

	"orghub/core/connect/keyed"
	"orghub/core/fault"
)

func TestAKeyGoesOnlyWhereItIsHidden(t *testing.T) {
	for base, want := range map[string]bool{
		"https://example.com/api": true, "http://127.0.0.1:1": true, "http://[::1]:1": true, "http://localhost:1": true,
		"http://example.com": false, "http://localhost.example.com": false, "https://me:secret@example.com": false, "example.com": false, "": false,
	} {
		if _, err := keyed.New("Linear", base, " key\r\n", nil); (err == nil) != want {
			t.Errorf("%q gave %v", base, err)
		}
	}
	for _, key := range []string{"", "secret\nmore"} {
		if _, err := keyed.New("Linear", "https://example.com", key, nil); !fault.Is(err, fault.InvalidInput) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q gave %v", key, err)
		}
	}
}

func TestRedirectsStayWithinTheServiceAndCallsEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := httptest.NewTestServer(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch to := r.FormValue("to"); to {
			case "":
			case "nowhere":
				<-r.Context().Done()
			default:
				http.Redirect(w, r, to, http.StatusMovedPermanently)
			}
		}))
		s, err := keyed.New("GitHub", "https://example.com", "key", server.Client())
		if err != nil {
			t.Fatal(err)
		}
		for call, want := range map[string]int{
			"GET /renamed": 200, "POST /renamed": 301, "GET https://www.example.com/": 301, "GET http://example.com/": 301, "GET nowhere": 0,
		} {
			method, to, _ := strings.Cut(call, " ")
			req, err := http.NewRequestWithContext(t.Context(), method, "https://example.com/?to="+to, nil)
			if err != nil {
				t.Fatal(err)
			}
			got := 0
			res, err := s.HTTP.Do(req)
			if err == nil {
				got = res.StatusCode
				res.Body.Close()
			}
			if got != want {
				t.Errorf("%s gave %d, %v; want %d", call, got, err, want)
			}
		}
	})
}
