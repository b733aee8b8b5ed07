// Package zip is PHP's zip extension: ZipArchive and the zip:// wrapper.
//
//php:extension zip
package zip

//php:class class ZipArchive implements Countable
//php:handlers handlers
//php:member public const int CREATE = 1
//php:member public const int EXCL = 2
//php:member public const int CHECKCONS = 4
//php:member public const int OVERWRITE = 8
//php:member public const int RDONLY = 16
//php:member public const int FL_NOCASE = 1
//php:member public const int FL_NODIR = 2
//php:member public const int FL_COMPRESSED = 4
//php:member public const int FL_UNCHANGED = 8
//php:member public const int FL_RECOMPRESS = 16
//php:member public const int FL_ENCRYPTED = 32
//php:member public const int FL_OVERWRITE = 8192
//php:member public const int FL_LOCAL = 256
//php:member public const int FL_CENTRAL = 512
//php:member public const int FL_ENC_GUESS = 0
//php:member public const int FL_ENC_RAW = 64
//php:member public const int FL_ENC_STRICT = 128
//php:member public const int FL_ENC_UTF_8 = 2048
//php:member public const int FL_ENC_CP437 = 4096
//php:member public const int FL_OPEN_FILE_NOW = 1073741824
//php:member public const int CM_DEFAULT = -1
//php:member public const int CM_STORE = 0
//php:member public const int CM_SHRINK = 1
//php:member public const int CM_REDUCE_1 = 2
//php:member public const int CM_REDUCE_2 = 3
//php:member public const int CM_REDUCE_3 = 4
//php:member public const int CM_REDUCE_4 = 5
//php:member public const int CM_IMPLODE = 6
//php:member public const int CM_DEFLATE = 8
//php:member public const int CM_DEFLATE64 = 9
//php:member public const int CM_PKWARE_IMPLODE = 10
//php:member public const int CM_BZIP2 = 12
//php:member public const int CM_LZMA = 14
//php:member public const int CM_LZMA2 = 33
//php:member public const int CM_ZSTD = 93
//php:member public const int CM_XZ = 95
//php:member public const int CM_TERSE = 18
//php:member public const int CM_LZ77 = 19
//php:member public const int CM_WAVPACK = 97
//php:member public const int CM_PPMD = 98
//php:member public const int ER_OK = 0
//php:member public const int ER_MULTIDISK = 1
//php:member public const int ER_RENAME = 2
//php:member public const int ER_CLOSE = 3
//php:member public const int ER_SEEK = 4
//php:member public const int ER_READ = 5
//php:member public const int ER_WRITE = 6
//php:member public const int ER_CRC = 7
//php:member public const int ER_ZIPCLOSED = 8
//php:member public const int ER_NOENT = 9
//php:member public const int ER_EXISTS = 10
//php:member public const int ER_OPEN = 11
//php:member public const int ER_TMPOPEN = 12
//php:member public const int ER_ZLIB = 13
//php:member public const int ER_MEMORY = 14
//php:member public const int ER_CHANGED = 15
//php:member public const int ER_COMPNOTSUPP = 16
//php:member public const int ER_EOF = 17
//php:member public const int ER_INVAL = 18
//php:member public const int ER_NOZIP = 19
//php:member public const int ER_INTERNAL = 20
//php:member public const int ER_INCONS = 21
//php:member public const int ER_REMOVE = 22
//php:member public const int ER_DELETED = 23
//php:member public const int ER_ENCRNOTSUPP = 24
//php:member public const int ER_RDONLY = 25
//php:member public const int ER_NOPASSWD = 26
//php:member public const int ER_WRONGPASSWD = 27
//php:member public const int ER_OPNOTSUPP = 28
//php:member public const int ER_INUSE = 29
//php:member public const int ER_TELL = 30
//php:member public const int ER_COMPRESSED_DATA = 31
//php:member public const int ER_CANCELLED = 32
//php:member public const int ER_DATA_LENGTH = 33
//php:member public const int ER_NOT_ALLOWED = 34
//php:member public const int ER_TRUNCATED_ZIP = 35
//php:member public const int AFL_RDONLY = 2
//php:member public const int AFL_IS_TORRENTZIP = 4
//php:member public const int AFL_WANT_TORRENTZIP = 8
//php:member public const int AFL_CREATE_OR_KEEP_FILE_FOR_EMPTY_ARCHIVE = 16
//php:member public const int OPSYS_DOS = 0
//php:member public const int OPSYS_AMIGA = 1
//php:member public const int OPSYS_OPENVMS = 2
//php:member public const int OPSYS_UNIX = 3
//php:member public const int OPSYS_VM_CMS = 4
//php:member public const int OPSYS_ATARI_ST = 5
//php:member public const int OPSYS_OS_2 = 6
//php:member public const int OPSYS_MACINTOSH = 7
//php:member public const int OPSYS_Z_SYSTEM = 8
//php:member public const int OPSYS_CPM = 9
//php:member public const int OPSYS_WINDOWS_NTFS = 10
//php:member public const int OPSYS_MVS = 11
//php:member public const int OPSYS_VSE = 12
//php:member public const int OPSYS_ACORN_RISC = 13
//php:member public const int OPSYS_VFAT = 14
//php:member public const int OPSYS_ALTERNATE_MVS = 15
//php:member public const int OPSYS_BEOS = 16
//php:member public const int OPSYS_TANDEM = 17
//php:member public const int OPSYS_OS_400 = 18
//php:member public const int OPSYS_OS_X = 19
//php:member public const int OPSYS_DEFAULT = 3
//php:member public const int EM_NONE = 0
//php:member public const int EM_TRAD_PKWARE = 1
//php:member public const int EM_AES_128 = 257
//php:member public const int EM_AES_192 = 258
//php:member public const int EM_AES_256 = 259
//php:member public const int EM_UNKNOWN = 65535
//php:member public const int LENGTH_TO_END = 0
//php:member public const int LENGTH_UNCHECKED = -2
//php:member public int $lastId
//php:member public int $status
//php:member public int $statusSys
//php:member public int $numFiles
//php:member public string $filename
//php:member public string $comment

// The flags of open.
const (
	create    = 1
	exclusive = 2
	overwrite = 8
	readOnly  = 16
)

// The flags of the other methods.
const (
	ignoreCase   = 1
	ignoreDir    = 2
	compressed   = 4
	unchanged    = 8
	rawName      = 64
	replaceEntry = 8192
	openNow      = 1 << 30
)

// status is one of the ER_ constants.
type status int64

const (
	errRead       status = 5
	errWrite      status = 6
	errCRC        status = 7
	errNoEntry    status = 9
	errExists     status = 10
	errOpen       status = 11
	errTemporary  status = 12
	errZlib       status = 13
	errChanged    status = 15
	errMethod     status = 16
	errInvalid    status = 18
	errNotZip     status = 19
	errDeleted    status = 23
	errEncryption status = 24
	errReadOnly   status = 25
	errNoPassword status = 26
	errPassword   status = 27
	errOperation  status = 28
	errCancelled  status = 32
)

func (s status) Error() string {
	return [...]string{
		0: "No error", errRead: "Read error", errWrite: "Write error", errCRC: "CRC error", errNoEntry: "No such file",
		errExists: "File already exists", errOpen: "Can't open file", errTemporary: "Failure to create temporary file",
		errZlib: "Zlib error", errChanged: "Entry has been changed", errMethod: "Compression method not supported",
		errInvalid: "Invalid argument", errNotZip: "Not a zip archive", errDeleted: "Entry has been deleted",
		errEncryption: "Encryption method not supported", errReadOnly: "Read-only archive",
		errNoPassword: "No password provided", errPassword: "Wrong password provided",
		errOperation: "Operation not supported", errCancelled: "Operation cancelled",
	}[s]
}
