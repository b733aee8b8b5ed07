package archive

import (
	"time"

	"github.com/klauspost/compress/zip"
)

//lint:file-ignore SA1019 these are the only fields of time that CreateRaw writes

// ZipTime reads a header's time, which is local.
func ZipTime(h *zip.FileHeader) int64 {
	date, clock := int(h.ModifiedDate), int(h.ModifiedTime)
	return time.Date(1980+date>>9, time.Month(date>>5&15), date&31, clock>>11, clock>>5&63, clock&31*2, 0, time.Local).Unix()
}

// SetZipTime writes what ZipTime reads.
func SetZipTime(h *zip.FileHeader, unix int64) {
	t := time.Unix(unix, 0)
	h.ModifiedDate = uint16(max(t.Year()-1980, 0)<<9 | int(t.Month())<<5 | t.Day())
	h.ModifiedTime = uint16(t.Hour()<<11 | t.Minute()<<5 | t.Second()/2)
}

// ZipTimeByte is the byte of the time with which a password may be checked.
func ZipTimeByte(h *zip.FileHeader) byte { return byte(h.ModifiedTime >> 8) }
