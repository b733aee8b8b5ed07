package core

import (
	"math"
	"os"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:const int
const (
	E_ERROR             = vm.EError
	E_WARNING           = vm.EWarning
	E_PARSE             = vm.EParse
	E_NOTICE            = vm.ENotice
	E_CORE_ERROR        = vm.ECoreError
	E_CORE_WARNING      = vm.ECoreWarning
	E_COMPILE_ERROR     = vm.ECompileError
	E_COMPILE_WARNING   = vm.ECompileWarning
	E_USER_ERROR        = vm.EUserError
	E_USER_WARNING      = vm.EUserWarning
	E_USER_NOTICE       = vm.EUserNotice
	E_RECOVERABLE_ERROR = vm.ERecoverableError
	E_DEPRECATED        = vm.EDeprecated
	E_USER_DEPRECATED   = vm.EUserDeprecated
	E_ALL               = vm.EAll

	DEBUG_BACKTRACE_PROVIDE_OBJECT = 1
	DEBUG_BACKTRACE_IGNORE_ARGS    = 2

	PHP_MAJOR_VERSION   = 8
	PHP_MINOR_VERSION   = 5
	PHP_RELEASE_VERSION = 9
	PHP_VERSION_ID      = PHP_MAJOR_VERSION*10000 + PHP_MINOR_VERSION*100 + PHP_RELEASE_VERSION

	PHP_MAXPATHLEN = 4096
	PHP_INT_MAX    = math.MaxInt64
	PHP_INT_MIN    = math.MinInt64
	PHP_INT_SIZE   = 8
	PHP_FD_SETSIZE = 1024
	PHP_FLOAT_DIG  = 15

	UPLOAD_ERR_OK         = 0
	UPLOAD_ERR_INI_SIZE   = 1
	UPLOAD_ERR_FORM_SIZE  = 2
	UPLOAD_ERR_PARTIAL    = 3
	UPLOAD_ERR_NO_FILE    = 4
	UPLOAD_ERR_NO_TMP_DIR = 6
	UPLOAD_ERR_CANT_WRITE = 7
	UPLOAD_ERR_EXTENSION  = 8
)

//php:const int
//php:deprecated since 8.4, the error level was removed
const E_STRICT = 2048

//php:const float
const (
	PHP_FLOAT_EPSILON = 0x1p-52
	PHP_FLOAT_MAX     = math.MaxFloat64
	PHP_FLOAT_MIN     = 0x1p-1022
)

//php:const string
const (
	PHP_VERSION       = "8.5.9"
	PHP_EXTRA_VERSION = ""
	PHP_BUILD_DATE    = "Jul 30 2026 00:00:00" // of the PHP release that is followed
	PHP_OS            = osName
	PHP_OS_FAMILY     = osFamily
	PHP_EOL           = lineEnd
	ZEND_VM_KIND      = "ZEND_VM_KIND_CALL"

	DEFAULT_INCLUDE_PATH     = "." + string(os.PathListSeparator)
	PEAR_INSTALL_DIR         = ""
	PEAR_EXTENSION_DIR       = PHP_EXTENSION_DIR
	PHP_EXTENSION_DIR        = PHP_LIBDIR + "/extensions"
	PHP_PREFIX               = "/usr/local"
	PHP_BINDIR               = PHP_PREFIX + "/bin"
	PHP_SBINDIR              = PHP_PREFIX + "/sbin"
	PHP_MANDIR               = PHP_PREFIX + "/php/man"
	PHP_LIBDIR               = PHP_PREFIX + "/lib/php"
	PHP_DATADIR              = PHP_PREFIX + "/share/php"
	PHP_SYSCONFDIR           = PHP_PREFIX + "/etc"
	PHP_LOCALSTATEDIR        = PHP_PREFIX + "/var"
	PHP_CONFIG_FILE_PATH     = PHP_SYSCONFDIR + "/tusker"
	PHP_CONFIG_FILE_SCAN_DIR = PHP_CONFIG_FILE_PATH + "/conf.d"
	PHP_SHLIB_SUFFIX         = "so"
)

// ZendVersion is what zend_version gives.
const ZendVersion = "4.5.9"

//php:const PHP_ZTS
//php:const PHP_DEBUG
//php:const ZEND_THREAD_SAFE
//php:const ZEND_DEBUG_BUILD
func buildOption(*vm.VM) value.Value { return value.False }

//php:const PHP_SAPI
func sapiName(m *vm.VM) value.Value { return value.Literal(m.Config.SAPI) }

//php:const PHP_BINARY
func binaryPath(*vm.VM) value.Value {
	path, _ := os.Executable() // empty if unknown, as in PHP
	return value.Literal(path)
}
