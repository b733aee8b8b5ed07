package cli

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tusker-php/tusker/internal/engine"
	"github.com/tusker-php/tusker/internal/heap"
	"github.com/tusker-php/tusker/internal/vm"
)

func run(stdin string, args ...string) (output string, status int) {
	var out strings.Builder
	status = Main(args, strings.NewReader(stdin), &out, &out)
	return out.String(), status
}

func writeFiles(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestOptions(t *testing.T) {
	writeFiles(t, map[string]string{
		"args.php": "#!/bin/tusker\n<?php echo implode(',', $argv), $_SERVER['argc'];",
		"bad.php":  "<?php if (",
		"wide.php": "<?php // note\necho   1;",
	})
	for _, c := range []struct {
		args        []string
		stdin, want string
		status      int
	}{
		{[]string{"args.php", "-v", "--", "x"}, "", "args.php,-v,--,x4", 0},
		{[]string{"-f", "args.php", "--", "-v"}, "", "args.php,-v2", 0},
		{[]string{"--", "a"}, "<?php echo $argv[1], __FILE__;", "aStandard input code", 0},
		{[]string{"-r", "echo json_encode([getopt('va:b::', ['name:'], $rest), $rest]);", "--", "-vva1", "-b", "--name", "x", "--name=y", "rest"}, "",
			`[{"v":[false,false],"a":"1","b":false,"name":["x","y"]},6]`, 0},
		{[]string{"-r", "exit(3);"}, "", "", 3},
		{[]string{"-dprecision=3", "--run=echo M_PI;"}, "", "3.14", 0},
		{[]string{"-r", "throw new Error('x');"}, "", "Uncaught Error: x in Command line code:1", 255},
		{[]string{"-r", "function f() { class_alias('stdClass', 'int'); } f();"}, "", "Stack trace:\n#0 Command line code(1): class_alias(", 255},
		{[]string{"-d", "max_execution_time=1", "-r", "usleep(1); echo ini_get('max_execution_time');"}, "", "1", 0},
		{[]string{"missing.php"}, "", "Could not open input file: missing.php\n", 1},
		{[]string{"-l", "args.php", "bad.php"}, "", "No syntax errors detected in args.php\n\nParse error: ", 255},
		{[]string{"-w", "wide.php"}, "", "<?php  echo 1;", 0},
		{[]string{"-s", "wide.php"}, "", "<pre><code", 0},
		{[]string{"-B", "$n = 0;", "-R", "$n += $argn * $argi;", "-E", "echo $n;"}, "5\r\n7\n", "19", 0},
		{[]string{"-a"}, "function f() {\nreturn 4; }\nf(;\necho f();\nexit(2);\n", "php > 4php > ", 2},
		{[]string{"--rf", "strlen"}, "", "Parameter #0 [ <required> string $string ]", 0},
		{[]string{"--rc", "Missing"}, "", "Exception: Class \"Missing\" does not exist\n", 1},
		{[]string{"-m"}, "", "\nCore\n", 0},
		{[]string{"-v"}, "", "PHP 8.5.", 0},
		{[]string{"-d", "extension=json.so", "-d", "extension=other", "-r", ""}, "", "PHP Startup: Unable to load dynamic library 'other'", 0},
		{[]string{"-Z"}, "", "Usage: ", 1},
	} {
		got, status := run(c.stdin, append([]string{"-n"}, c.args...)...)
		if !strings.Contains(got, c.want) || c.want == "" && got != "" || status != c.status {
			t.Errorf("%q: got %q and status %d, want %q and %d", c.args, got, status, c.want, c.status)
		}
	}
}

func TestConfigurationOrder(t *testing.T) {
	writeFiles(t, map[string]string{
		"etc/php.ini":    "precision=5\nmemory_limit=64M\ninclude_path=main\nerror_reporting=E_ALL & ~E_NOTICE\n[PATH=/www]\nmemory_limit=1G",
		"conf.d/20.ini":  "include_path=${include_path}:second",
		"conf.d/10.ini":  "include_path=${include_path}:first\nprecision=6",
		"conf.d/off.txt": "memory_limit=2G",
	})
	t.Setenv("PHP_INI_SCAN_DIR", "conf.d")
	got, _ := run("", "-c", "etc", "-d", "precision=7", "-r",
		`foreach (['precision', 'memory_limit', 'include_path', 'error_reporting'] as $s) echo ini_get($s), ' '; echo basename(php_ini_loaded_file());`)
	if want := "7 64M main:first:second 30711 php.ini"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTimeLimitEndsALoop(t *testing.T) {
	got, status := run("", "-n", "-r", "register_shutdown_function(fn() => print connection_status()); set_time_limit(1); for (;;);")
	if !strings.Contains(got, "Maximum execution time of 1 second exceeded") || !strings.HasSuffix(got, "\n2") || status != 255 {
		t.Errorf("got %q and status %d", got, status)
	}
}

func TestTimeLimitEndsAWalk(t *testing.T) {
	got, status := run("", "-n", "-d", "hard_timeout=0", "-r", "set_time_limit(1); for ($a = [], $i = 0; $i < 60; $i++) $a = [$a, $a]; count($a, COUNT_RECURSIVE);")
	if !strings.Contains(got, "Maximum execution time of 1 second exceeded") || status != 255 {
		t.Errorf("got %q and status %d", got, status)
	}
}

type closedPipe struct{}

func (closedPipe) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

func TestClosedOutputEndsTheScript(t *testing.T) {
	var log strings.Builder
	code := "register_shutdown_function(fn() => error_log(connection_aborted())); for (;;) echo 'y';"
	if status := Main([]string{"-n", "-r", code}, strings.NewReader(""), closedPipe{}, &log); status != 255 || log.String() != "1\n" {
		t.Errorf("got %q and status %d", log.String(), status)
	}
}

func TestLeaksAreReported(t *testing.T) {
	if !heap.Checking {
		t.Skip("needs -tags checkheap")
	}
	var log strings.Builder
	m := engine.New(engine.Options{Log: &log}).New(vm.Config{Stdout: &log, Stderr: &log})
	defer m.Close()
	m.Str("never released")
	if status := m.Shutdown(); status == 0 || !strings.Contains(log.String(), "never released") {
		t.Errorf("got %q and status %d", log.String(), status)
	}
}
