//go:build unix

package socket_test

import (
	"crypto/sha256"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tusker-php/tusker/internal/cli"
)

// check runs PHP code, in which $argv has args and get() fetches a URL with options.
func check(t *testing.T, code, want string, args ...string) {
	t.Helper()
	const prelude = `set_error_handler(function ($level, $message) { echo "[", explode(": ", $message)[1], "]"; });
		function get($url, $http = [], $ssl = []) { echo file_get_contents($url, false, stream_context_create(compact("http", "ssl"))), "\n"; }`
	var out strings.Builder
	cli.Main(append([]string{"-n", "-r", prelude + code, "--"}, args...), strings.NewReader(""), &out, &out)
	if out.String() != want {
		t.Errorf("got:\n%s\nwant:\n%s", out.String(), want)
	}
}

func site(w http.ResponseWriter, r *http.Request) {
	switch body, _ := io.ReadAll(r.Body); r.URL.Path {
	case "/chunks":
		fmt.Fprint(w, "one ")
		w.(http.Flusher).Flush()
		fmt.Fprint(w, strings.Repeat("x", 50000))
	case "/dir/found":
		w.Header().Set("Location", "next?q")
		w.WriteHeader(http.StatusFound)
	case "/keep":
		http.Redirect(w, r, "/kept", http.StatusTemporaryRedirect)
	case "/loop":
		http.Redirect(w, r, "/loop", http.StatusFound)
	case "/local":
		http.Redirect(w, r, "file:///etc/passwd", http.StatusFound)
	case "/missing":
		w.WriteHeader(http.StatusNotFound)
		fmt.Fprint(w, "sorry")
	default:
		user, _, _ := r.BasicAuth()
		fmt.Fprintf(w, "%s %s|%s|%s|%s|%s", r.Method, r.RequestURI, body, user, r.UserAgent(), r.Header.Get("X-A"))
	}
}

func TestHTTP(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(site))
	defer server.Close()
	check(t, `$u = $argv[1];
		$post = ["method" => "POST", "content" => "a=1", "header" => ["Content-Type: text/plain", "X-A: b"]];
		get("$u/x?y", $post);
		get("$u/dir/found", $post);
		echo implode(",", preg_grep("/^HTTP/", http_get_last_response_headers())), "\n";
		get("$u/keep", $post);
		get(str_replace("://", "://m%65:pw@", $u), ["user_agent" => "a\r\nX-A: forged"]);
		echo strlen(file_get_contents("$u/chunks")), " ", get_headers("$u/missing", true)["Content-Length"], "\n";
		get("$u/missing");
		get("$u/missing", ["ignore_errors" => true]);
		get("$u/loop");
		get("$u/local");
		get("$u/via", ["proxy" => str_replace("http", "tcp", $u)]);
		include "$u/x";`,
		`POST /x?y|a=1|||b
GET /dir/next?q||||b
HTTP/1.1 302 Found,HTTP/1.1 200 OK
POST /kept|a=1|||b
GET /||me|a%0D%0AX-A: forged|
50004 5
[Failed to open stream]
sorry
[Failed to open stream]
[Failed to open stream]
GET /via||||
[http:// wrapper is disabled in the server configuration by allow_url_include=0][Failed to open stream][Failed opening '`+server.URL+`/x' for inclusion (include_path='.:')]`, server.URL)
}

func TestCertificatesAreVerified(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(site))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	ca, raw := filepath.Join(t.TempDir(), "ca.pem"), server.Certificate().Raw
	if err := os.WriteFile(ca, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	const refused, served = "[Failed to enable crypto][Failed to open stream]\n", "GET /||||\n"
	check(t, `[, $u, $ca, $pin] = $argv;
		get($u);
		get($u, [], ["cafile" => $ca]);
		get($u, [], ["cafile" => $ca, "peer_name" => "other.invalid"]);
		get($u, [], ["allow_self_signed" => true, "peer_fingerprint" => $pin]);
		get($u, [], ["verify_peer" => false, "peer_fingerprint" => strrev($pin)]);
		$s = stream_socket_client(str_replace("https", "tcp", $u), context: stream_context_create(["ssl" => ["cafile" => $ca]]));
		stream_set_blocking($s, false);
		$ready = function () use ($s) { $read = [$s]; $none = null; stream_select($read, $none, $none, 5); };
		while (stream_socket_enable_crypto($s, true, STREAM_CRYPTO_METHOD_TLS_CLIENT) === 0) $ready();
		fwrite($s, "GET /chunks HTTP/1.0\r\n\r\n");
		for ($all = ""; !feof($s); $all .= fread($s, 1000)) $ready();
		echo stream_get_meta_data($s)["crypto"]["protocol"], " ", substr_count(strstr($all, "one "), "x");`,
		"[SSL operation failed with code 1. certificate verify failed]"+refused+served+
			"[Peer certificate CN=`' did not match expected CN=`other.invalid']"+refused+served+
			"[peer_fingerprint match failure]"+refused+"TLSv1.3 50000",
		server.URL, ca, fmt.Sprintf("%x", sha256.Sum256(raw)))
}
