package report

import (
	"context"
	"encoding/json"
	"html"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// A sighting is what testdata/look.html saw of a page in a frame of some width.
type sighting struct {
	Name, Text string
	Width      int
	Faults     []string
}

// TestInBrowser opens each specimen in Chromium, at the widths of a phone and of a desktop.
// With NNCTL_PAGES=DIR it also saves the pages there, to be looked at.
func TestInBrowser(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("NNCTL_TEST_ALL") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	all, pages := specimens(t), map[string]string{"/": string(must(os.ReadFile("testdata/look.html")))}
	for name, s := range all {
		pages["/"+name] = render(t, s.subject)
		if dir := os.Getenv("NNCTL_PAGES"); dir != "" {
			if err := os.WriteFile(filepath.Join(dir, name+".html"), []byte(pages["/"+name]), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if pages[r.URL.Path] == "" {
			t.Errorf("a page asked for %s", r.URL)
		}
		_, _ = io.WriteString(w, pages[r.URL.Path])
	}))
	defer server.Close()

	sightings := look(t, chromium, server.URL+"/#"+strings.Join(slices.Collect(maps.Keys(all)), ","))
	if len(sightings) != 2*len(all) {
		t.Errorf("%d pages were seen, want %d", len(sightings), 2*len(all))
	}
	for _, seen := range sightings {
		for _, text := range all[seen.Name].texts {
			if !strings.Contains(seen.Text, text) {
				seen.Faults = append(seen.Faults, "it does not show "+text)
			}
		}
		for _, fault := range seen.Faults {
			t.Errorf("%s at %d pixels: %s", seen.Name, seen.Width, fault)
		}
	}
}

func look(t *testing.T, chromium, url string) (sightings []sighting) {
	args := []string{"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + t.TempDir(), "--dump-dom", url}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium has no sandbox for root
	}
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	dom, err := exec.CommandContext(ctx, chromium, args...).Output()
	result := regexp.MustCompile(`<output>(.*)</output>`).FindSubmatch(dom)
	if err != nil || result == nil {
		t.Fatalf("chromium: %v\n%s", err, dom)
	}
	if err := json.Unmarshal([]byte(html.UnescapeString(string(result[1]))), &sightings); err != nil {
		t.Fatal(err)
	}
	return sightings
}
