package core

import (
	"strings"

	"github.com/tusker-php/tusker/internal/vm"
)

const (
	system = vm.AccessSystem
	perDir = vm.AccessPerDir | vm.AccessSystem
)

//php:ini
var engineSettings = vm.EngineSettings

//php:ini
var settings = []vm.Setting{
	{Name: "allow_url_fopen", Default: "1", Access: system},
	{Name: "allow_url_include", Default: "0", Access: system},
	{Name: "arg_separator.input", Default: "&", Access: perDir, Apply: notEmpty},
	{Name: "arg_separator.output", Default: "&", Apply: notEmpty},
	{Name: "auto_append_file", Unset: true, Access: perDir},
	{Name: "auto_globals_jit", Default: "1", Access: perDir},
	{Name: "auto_prepend_file", Unset: true, Access: perDir},
	{Name: "default_charset", Default: "UTF-8", Apply: oneLine},
	{Name: "default_mimetype", Default: "text/html", Apply: oneLine},
	{Name: "disable_functions", Access: system, Apply: checkDisabled},
	{Name: "display_errors", Default: "1"},
	{Name: "display_startup_errors", Default: "1"},
	{Name: "doc_root", Unset: true, Access: system},
	{Name: "docref_ext"},
	{Name: "docref_root"},
	{Name: "enable_dl", Default: "1", Access: system},
	{Name: "enable_post_data_reading", Default: "1", Access: perDir},
	{Name: "error_append_string", Unset: true},
	{Name: "error_log", Unset: true},
	{Name: "error_log_mode", Default: "0644"},
	{Name: "error_prepend_string", Unset: true},
	{Name: "expose_php", Default: "1", Access: system},
	{Name: "extension_dir", Access: system},
	{Name: "fatal_error_backtraces", Default: "1"},
	{Name: "fiber.stack_size", Unset: true, Apply: checkFiberStack},
	{Name: "file_uploads", Default: "1", Access: system},
	{Name: "hard_timeout", Default: "2", Access: system},
	{Name: "html_errors", Default: "1"},
	{Name: "ignore_repeated_errors", Default: "0"},
	{Name: "ignore_repeated_source", Default: "0"},
	{Name: "ignore_user_abort", Default: "0"},
	{Name: "implicit_flush", Default: "0"},
	{Name: "include_path", Default: DEFAULT_INCLUDE_PATH, Apply: notEmpty},
	{Name: "input_encoding", Unset: true},
	{Name: "internal_encoding", Unset: true},
	{Name: "log_errors", Default: "0"},
	{Name: "max_file_uploads", Default: "20", Access: perDir},
	{Name: "max_input_nesting_level", Default: "64", Access: perDir},
	{Name: "max_input_time", Default: "-1", Access: perDir},
	{Name: "max_input_vars", Default: "1000", Access: perDir},
	{Name: "max_multipart_body_parts", Default: "-1", Access: perDir},
	{Name: "output_buffering", Default: "0", Access: perDir},
	{Name: "output_encoding", Unset: true},
	{Name: "output_handler", Unset: true, Access: perDir},
	{Name: "post_max_size", Default: "8M", Access: perDir},
	{Name: "realpath_cache_size", Default: "4096K", Access: system},
	{Name: "realpath_cache_ttl", Default: "120", Access: system},
	{Name: "register_argc_argv", Default: "0", Access: perDir},
	{Name: "request_order", Unset: true, Access: perDir},
	{Name: "short_open_tag", Default: "1", Access: perDir},
	{Name: "sys_temp_dir", Unset: true, Access: system},
	{Name: "unserialize_callback_func", Unset: true},
	{Name: "upload_max_filesize", Default: "2M", Access: perDir},
	{Name: "upload_tmp_dir", Unset: true, Access: system},
	{Name: "user_ini.cache_ttl", Default: "300", Access: system},
	{Name: "user_ini.filename", Default: ".user.ini", Access: system},
	{Name: "variables_order", Default: "EGPCS", Access: perDir},
	{Name: "zend.multibyte", Default: "0", Access: vm.AccessPerDir},
	{Name: "zend.script_encoding", Unset: true},
}

func checkDisabled(m *vm.VM, list string) bool {
	for _, name := range strings.Fields(strings.ReplaceAll(list, ",", " ")) {
		if name == "exit" || name == "die" {
			m.Raise(vm.EWarning, "Cannot disable function %s()", name)
		}
	}
	return true
}

// A fiber's stack grows as needed, so any valid size is met.
func checkFiberStack(m *vm.VM, text string) bool {
	valid := m.Quantity("fiber.stack_size", text) >= 0
	if !valid {
		m.Raise(vm.EWarning, "fiber.stack_size must be a positive number")
	}
	return valid
}

func notEmpty(_ *vm.VM, text string) bool { return text != "" }

// oneLine keeps a value that goes into a header from starting another.
func oneLine(_ *vm.VM, text string) bool { return !strings.ContainsAny(text, "\x00\r\n") }
