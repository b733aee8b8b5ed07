package phar

import (
	"os"
	"strings"

	"github.com/tusker-php/tusker/internal/ext/phar/pharfile"
	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

const stubEnding = pharfile.HaltToken + " ?>\r\n"

func defaultStub(index string) string {
	index = strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(index)
	return "<?php\nPhar::interceptFileFuncs();\n" +
		"set_include_path('phar://' . __FILE__ . PATH_SEPARATOR . get_include_path());\n" +
		"include 'phar://' . __FILE__ . '/" + index + "';\n" + stubEnding
}

//php:method Phar final public static function createDefaultStub(?string $index = null, ?string $webIndex = null): string
//php:method PharData final public static function createDefaultStub(?string $index = null, ?string $webIndex = null): string
func createDefaultStub(index, _ vm.Opt[vm.Path]) string { return defaultStub(index.Or("index.php")) }

//php:method Phar final public static function apiVersion(): string
//php:method PharData final public static function apiVersion(): string
func apiVersion() string { return "1.1.1" }

//php:method Phar final public static function canCompress(int $compression = 0): bool
//php:method PharData final public static function canCompress(int $compression = 0): bool
func canCompress(compression int64) bool {
	_, err := compressionOf(compression)
	return err == nil
}

//php:method Phar final public static function canWrite(): bool
//php:method PharData final public static function canWrite(): bool
func canWrite(m *vm.VM) bool { return !m.INIBool("phar.readonly") }

//php:method Phar final public static function getSupportedCompression(): array
//php:method PharData final public static function getSupportedCompression(): array
func supportedCompression(m *vm.VM) *value.Array { return m.NewList(m.Str("GZ"), m.Str("BZIP2")) }

//php:method Phar final public static function getSupportedSignatures(): array
//php:method PharData final public static function getSupportedSignatures(): array
func supportedSignatures(m *vm.VM) *value.Array {
	list := m.NewArray(0)
	for _, name := range pharfile.SignatureNames() {
		m.Append(list, m.Str(name))
	}
	return list
}

//php:method Phar final public static function interceptFileFuncs(): void
//php:method PharData final public static function interceptFileFuncs(): void
func interceptFileFuncs(m *vm.VM) { registryKey.Get(m).intercepting = true }

//php:method Phar final public static function isValidPharFilename(string $filename, bool $executable = true): bool
//php:method PharData final public static function isValidPharFilename(string $filename, bool $executable = true): bool
func isValidFilename(path vm.Path, executable bool) bool { return validName(path, executable) }

//php:method Phar final public static function loadPhar(string $filename, ?string $alias = null): bool
//php:method PharData final public static function loadPhar(string $filename, ?string $alias = null): bool
func loadPhar(m *vm.VM, path vm.Path, alias vm.Opt[string]) (bool, error) {
	p, err := load(m, path)
	if err == nil {
		err = registryKey.Get(m).name(p, alias.Val)
	}
	return err == nil, asException(m, "PharException", err)
}

//php:method Phar final public static function mapPhar(?string $alias = null, int $offset = 0): bool
//php:method PharData final public static function mapPhar(?string $alias = null, int $offset = 0): bool
func mapPhar(m *vm.VM, alias vm.Opt[string], _ int64) (bool, error) {
	return loadPhar(m, strings.TrimPrefix(m.Position().File, scheme), alias)
}

//php:method Phar final public static function running(bool $returnPhar = true): string
//php:method PharData final public static function running(bool $returnPhar = true): string
func running(m *vm.VM, asURL bool) string {
	p, _, err := split(m, m.Position().File, false)
	if err != nil {
		return ""
	} else if asURL {
		return p.url("")
	}
	return p.Path
}

//php:method Phar final public static function unlinkArchive(string $filename): true
//php:method PharData final public static function unlinkArchive(string $filename): true
func unlinkArchive(m *vm.VM, path vm.Path) error {
	p, err := load(m, path)
	if err != nil {
		return m.Throw("PharException", `Unknown phar archive "%s": %v`, path, err)
	} else if running(m, false) == p.Path {
		return m.Throw("PharException", `phar archive "%s" cannot be unlinked from within itself`, path)
	}
	registryKey.Get(m).forget(p)
	stream.ClearStatCache(m)
	return asException(m, "PharException", os.Remove(p.Path))
}

// webPhar is in PHP's default stub, where on the command line it only maps the archive.
//
//php:method Phar final public static function webPhar(?string $alias = null, ?string $index = null, ?string $fileNotFoundScript = null, array $mimeTypes = [], ?callable $rewrite = null): void
//php:method PharData final public static function webPhar(?string $alias = null, ?string $index = null, ?string $fileNotFoundScript = null, array $mimeTypes = [], ?callable $rewrite = null): void
func webPhar(m *vm.VM, alias, _, _ vm.Opt[string], _ *value.Array, _ *vm.Callable) error {
	if _, err := mapPhar(m, alias, 0); err != nil || m.Config.SAPI == "cli" {
		return err
	}
	return m.Throw("PharException", "Serving web requests from a phar is not supported")
}
