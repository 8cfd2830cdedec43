package feed

import (
	"archive/zip"
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
)

const (
	maxBytes     = 256 << 20
	maxLineBytes = 64 << 10
)

// unpack returns the text inside gzip, bzip2 or zip, and any other content as it is.
func unpack(body io.Reader) (text io.Reader, err error) {
	packed := bufio.NewReaderSize(limited(body), maxLineBytes)
	head, err := packed.Peek(10)
	if err != nil && err != io.EOF { //nolint:errorlint // Peek returns it bare
		return nil, err
	}
	switch magic := string(head); {
	case strings.HasPrefix(magic, "\x1f\x8b"):
		text, err = gzip.NewReader(packed)
	case strings.HasPrefix(magic, "BZh") && strings.HasSuffix(magic, "1AY&SY"):
		text = bzip2.NewReader(packed)
	case strings.HasPrefix(magic, "PK\x03\x04"):
		text, err = unzip(packed)
	default:
		return packed, nil
	}
	return limited(text), err
}

func limited(r io.Reader) io.Reader { return http.MaxBytesReader(nil, io.NopCloser(r), maxBytes) }

// unzip holds the packed archive in memory, because its index is at its end.
func unzip(packed io.Reader) (io.Reader, error) {
	whole, err := io.ReadAll(packed)
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(bytes.NewReader(whole), int64(len(whole)))
	if err != nil {
		return nil, err
	}
	files := slices.DeleteFunc(archive.File, func(file *zip.File) bool {
		return file.FileInfo().IsDir() || strings.HasPrefix(path.Base(file.Name), ".") // macOS adds hidden files
	})
	if len(files) != 1 {
		return nil, fmt.Errorf("the zip archive holds %d files, and must hold one", len(files))
	}
	return files[0].Open()
}

// lineSplitter splits at LF, CRLF or CR, and passes over a line that is too long without holding it.
type lineSplitter struct {
	// tooLong and unended describe the last line returned.
	tooLong, unended    bool
	discarding, afterCR bool
}

func (s *lineSplitter) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if s.afterCR && len(data) > 0 && data[0] == '\n' {
		advance = 1
	}
	line = data[advance:]
	switch end := bytes.IndexAny(line, "\r\n"); {
	case end >= 0:
		s.afterCR, s.unended = line[end] == '\r', false
		advance, line = advance+end+1, line[:end]
	case atEOF && (len(line) > 0 || s.discarding):
		advance, s.unended = len(data), true
	case len(line) > maxLineBytes:
		s.discarding, s.afterCR = true, false
		return len(data), nil, nil
	default:
		return 0, nil, nil
	}
	s.tooLong, s.discarding = s.discarding || len(line) > maxLineBytes, false
	return advance, line, nil
}
